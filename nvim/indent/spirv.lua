if vim.b.did_indent then
  return
end
vim.b.did_indent = 1

vim.bo.indentexpr = "v:lua.require'spirv-ls.indent'(v:lnum)"
vim.bo.indentkeys = 'o,O,*<Return>,=,!^F'
-- Lines are aligned with spaces. A file that has tabs keeps them.
vim.bo.expandtab = vim.fn.search('^\t', 'cnw', 0, 20) == 0
-- It would add spaces to a string that goes on in the next line.
vim.bo.autoindent = false

vim.b.undo_indent = 'setlocal indentexpr< indentkeys< expandtab< autoindent<'
