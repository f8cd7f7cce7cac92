"""Requests that help to write: signature help, rename and format."""

from spirv_ls.server.routes import Route

ROUTES: list[Route] = []
