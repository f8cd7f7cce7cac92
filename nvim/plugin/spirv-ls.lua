if vim.g.loaded_spirv_ls then
  return
end
vim.g.loaded_spirv_ls = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('spirv-ls needs Neovim 0.11 or later', vim.log.levels.WARN)
  return
end

local function by_first_line(_, buffer)
  local line = buffer and vim.api.nvim_buf_get_lines(buffer, 0, 1, false)[1] or ''
  return line:match('^; SPIR%-V%s*$') and 'spirv' or nil
end

vim.filetype.add({
  extension = { spvasm = 'spirv', spvasm32 = 'spirv', spvasm64 = 'spirv' },
  -- Patterns are the keys of one table, so this one differs from the `.*` that users have for their own.
  pattern = { ['..*'] = { by_first_line, { priority = -math.huge } } },
})

local group = vim.api.nvim_create_augroup('spirv-ls', {})

-- Neovim itself only notes a missing server in its log.
vim.api.nvim_create_autocmd('FileType', {
  group = group,
  pattern = 'spirv',
  once = true,
  desc = 'Say so if spirv-ls is not installed',
  callback = vim.schedule_wrap(function()
    local server = require('spirv-ls.server')
    if server.missing() then
      server.say(server.missing(), server.WARNING)
    end
  end),
})

-- Neovim tells a server only of the writes that come after it has started.
vim.api.nvim_create_autocmd('BufWritePost', {
  group = group,
  desc = 'Assemble a file that is written before spirv-ls has started',
  callback = function(event)
    if vim.bo[event.buf].filetype == 'spirv' and event.match == vim.api.nvim_buf_get_name(event.buf) then
      local server = require('spirv-ls.server')
      server.telling(server.tell_of_missed_write, event.buf)
    end
  end,
})

vim.api.nvim_create_autocmd('BufReadPost', {
  group = group,
  pattern = { '*.[sS][pP][vV]', '*.[sS][pP][vV].orig*' },
  desc = 'Show a binary as assembly',
  nested = true,
  callback = function(event)
    require('spirv-ls.binary').read(event.buf)
  end,
})

local function command(name, module, action, options)
  vim.api.nvim_create_user_command(name, function(given)
    require('spirv-ls.server').telling(require('spirv-ls.' .. module)[action], given)
  end, options)
end

command('SpirvAssemble', 'commands', 'assemble', { desc = 'Write the binary now' })
command('SpirvDisassemble', 'commands', 'disassemble', {
  desc = 'Write the listing of this binary to a file',
  nargs = '?',
  complete = 'file',
  bang = true,
})
command('SpirvGraph', 'graph', 'show', { desc = 'Show the control-flow graph of the function at the cursor' })
command('SpirvRestart', 'commands', 'restart', { desc = 'Restart spirv-ls' })
command('SpirvStatus', 'status', 'show', { desc = 'Show the target and the result of the last assembly' })
command('SpirvTarget', 'commands', 'target', {
  desc = 'Choose the target environment',
  nargs = '?',
  complete = function(typed)
    return require('spirv-ls.commands').target_names(typed)
  end,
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
