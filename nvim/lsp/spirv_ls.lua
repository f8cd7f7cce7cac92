---@type vim.lsp.Config
return {
  cmd = { 'spirv-ls' },
  filetypes = { 'spirv' },
  root_markers = { 'spirv-ls.toml', '.git' },
  -- On `:wq` Neovim must stay until the server has taken the save and written the binary.
  exit_timeout = 30000,
  capabilities = {
    experimental = {
      spirvLsStatus = true,
      commands = { commands = { 'spirv-ls.showGraph', 'spirv-ls.showReferences' } },
    },
  },
  handlers = {
    ['spirv-ls/status'] = function(_, status)
      require('spirv-ls.status').take(status)
    end,
    ['window/showMessage'] = function(_, shown)
      require('spirv-ls.server').say(shown.message, shown.type)
    end,
  },
  -- What code lenses run.
  commands = {
    ['spirv-ls.showGraph'] = function(command, context)
      require('spirv-ls.commands').at_lens(command, context, require('spirv-ls.graph').show)
    end,
    ['spirv-ls.showReferences'] = function(command, context)
      require('spirv-ls.commands').at_lens(command, context, vim.lsp.buf.references)
    end,
  },
}
