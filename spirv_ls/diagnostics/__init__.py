"""From what the rules found to what is shown: silencing, follow-on errors, suggestions and hints."""
