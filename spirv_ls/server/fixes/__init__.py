"""Code actions."""

from spirv_ls.server.routes import Route

ROUTES: list[Route] = []
