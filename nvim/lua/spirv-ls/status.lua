-- The target in force and the last assembly's result, as the server last told them.
local given = require('spirv-ls.server').given

local M = {}

local RESULTS = { written = 'assembled', invalid = 'invalid', stale = 'out of date', failed = 'not assembled' }

function M.take(status)
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.bo[buffer].filetype == 'spirv' and vim.uri_from_bufnr(buffer) == status.uri then
      vim.b[buffer].spirv_ls_status = status
      vim.cmd.redrawstatus({ bang = true })
    end
  end
end

--- The status of the module at the cursor, if there is one.
local function current()
  local status = vim.b.spirv_ls_status
  if status and vim.bo.filetype == 'spirv' then
    local target = vim.iter(status.targets):rfind(function(each)
      return each.line < vim.fn.line('.')
    end)
    return target, given(status.assembly)
  end
end

function M.short()
  local target, assembly = current()
  if not target then
    return ''
  end
  local text = given(target.target) and ('%s (%s)'):format(target.target, target.origin) or 'No target'
  if given(target.binaryVersion) then
    text = ('%s (%s, as its binary)'):format(text, target.binaryVersion)
  end
  return assembly and ('%s, %s'):format(text, RESULTS[assembly.result]) or text
end

function M.show()
  local target, assembly = current()
  if not target then
    error('spirv-ls is not attached to this buffer; see :checkhealth spirv-ls', 0)
  end
  local lines = { M.short(), target.explanation, assembly and assembly.message }
  vim.api.nvim_echo({ { table.concat(lines, '\n') } }, false, {})
end

return M
