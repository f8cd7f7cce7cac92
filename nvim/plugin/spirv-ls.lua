if vim.g.loaded_spirv_ls then
  return
end
vim.g.loaded_spirv_ls = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('spirv-ls needs Neovim 0.11 or later', vim.log.levels.WARN)
  return
end

vim.filetype.add({ extension = { spvasm = 'spirv', spvasm32 = 'spirv', spvasm64 = 'spirv' } })

local group = vim.api.nvim_create_augroup('spirv-ls', {})

-- Neovim itself only notes a missing server in its log.
vim.api.nvim_create_autocmd('FileType', {
  group = group,
  pattern = 'spirv',
  desc = 'Say so if spirv-ls is not installed',
  callback = vim.schedule_wrap(function()
    local command = vim.lsp.config.spirv_ls.cmd
    if type(command) == 'table' and vim.fn.executable(command[1]) == 0 then
      -- Short enough for one line, so that it needs no Enter.
      local message = 'Cannot find %s. Put it on PATH, or set cmd in vim.lsp.config'
      vim.notify_once(message:format(command[1]), vim.log.levels.WARN)
    end
  end),
})

vim.lsp.enable('spirv_ls')

-- Neovim 0.11 has no `exit_timeout`, and its `flags.exit_timeout` makes 0.11.7 kill the server at once.
-- This runs after Neovim's own handler, which asks the server to shut down.
if vim.fn.has('nvim-0.12') == 0 then
  vim.api.nvim_create_autocmd('VimLeavePre', {
    group = group,
    desc = 'Let spirv-ls finish writing',
    callback = function()
      for _, client in ipairs(vim.lsp.get_clients({ name = 'spirv_ls' })) do
        vim.wait(client.config.exit_timeout or 0, client.rpc.is_closing, 10)
      end
    end,
  })
end
