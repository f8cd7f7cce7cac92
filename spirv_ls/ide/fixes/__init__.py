"""Quick fixes, and actions that rewrite a module. A fix follows from a finding's code, place and remedy alone."""
