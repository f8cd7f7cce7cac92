"""The `spirv-ls` command."""
