"""A text under analysis. This joins the index, the model, the checks and the diagnostics."""
