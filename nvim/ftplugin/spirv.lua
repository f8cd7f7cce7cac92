if vim.b.did_ftplugin then
  return
end
vim.b.did_ftplugin = 1

vim.opt_local.commentstring = '; %s'
vim.opt_local.comments = ':;'
vim.opt_local.iskeyword:append('%')
-- With a 'textwidth', wrap comments but not instructions.
vim.opt_local.formatoptions:remove('t')

vim.b.undo_ftplugin = 'setlocal commentstring< comments< iskeyword< formatoptions<'
