"""Rules about the module as a whole: its order, ids, capabilities, limits and target."""
