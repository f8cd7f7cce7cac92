local M = {}

--- For a status line: the target, where it came from, and the last assembly's result. Empty in other buffers.
function M.status()
  return require('spirv-ls.status').short()
end

return M
