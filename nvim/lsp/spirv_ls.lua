---@type vim.lsp.Config
return {
  cmd = { 'spirv-ls' },
  filetypes = { 'spirv' },
  root_markers = { 'spirv-ls.toml', '.git' },
  -- On `:wq` Neovim must stay until the server has taken the save and written the binary.
  exit_timeout = 30000,
}
