"""Requests that explain a module: hover, hints, outline, tokens and the graph."""

from spirv_ls.server.routes import Route

ROUTES: list[Route] = []
