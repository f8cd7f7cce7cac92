if vim.b.did_ftplugin then
  return
end
vim.b.did_ftplugin = 1

vim.opt_local.commentstring = '; %s'
vim.opt_local.comments = ':;'
vim.opt_local.iskeyword:append('%')
-- With a 'textwidth', wrap comments but not instructions.
vim.opt_local.formatoptions:remove('t')
-- `%uint_1` is a name as well as the start of `%uint_16`, so the menu chooses nothing by itself.
vim.opt_local.completeopt = vim.list_extend({ 'menuone', 'noselect' }, vim.opt_global.completeopt:get())

vim.b.undo_ftplugin = 'setlocal commentstring< comments< iskeyword< formatoptions< completeopt<'

local function undo(command)
  vim.b.undo_ftplugin = ("%s | silent! execute '%s'"):format(vim.b.undo_ftplugin, command)
end

if not vim.g.no_plugin_maps and not vim.g.no_spirv_maps then
  local first, last = [[^\s*\zs%\w\+\s\+=\s\+OpFunction\>]], [[^\s*\zsOpFunctionEnd\>]]
  for keys, motion in pairs({
    [']]'] = { first, 'W', 'Next function' },
    ['[['] = { first, 'bW', 'Previous function' },
    [']['] = { last, 'W', 'Next end of a function' },
    ['[]'] = { last, 'bW', 'Previous end of a function' },
  }) do
    vim.keymap.set({ 'n', 'x', 'o' }, keys, function()
      for step = 1, vim.v.count1 do
        vim.fn.search(motion[1], motion[2] .. (step == 1 and 's' or ''))
      end
    end, { buffer = true, desc = motion[3] })
    undo('unmap <buffer> ' .. keys)
  end

  -- A snippet's last stop may be the result type, where Enter would cut the instruction in two.
  if vim.fn.maparg('<CR>', 'i') == '' then
    vim.keymap.set({ 'i', 's' }, '<CR>', function()
      local has_menu = vim.fn.pumvisible() == 1
      if vim.snippet.active() and not (has_menu and vim.fn.complete_info({ 'selected' }).selected >= 0) then
        return '<Cmd>lua vim.snippet.stop()<CR>' .. (vim.fn.mode() == 'i' and '<End><CR>' or '<Esc>A<CR>')
      end
      return has_menu and '<CR>' or '<C-]><CR>' -- a mapped key expands no abbreviation by itself
    end, { buffer = true, expr = true, desc = 'Leave a snippet for a new line' })
    undo('iunmap <buffer> <CR>')
    undo('sunmap <buffer> <CR>')
  end
end
