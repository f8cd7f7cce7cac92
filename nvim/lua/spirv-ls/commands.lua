-- The user commands that are one request each.
local binary = require('spirv-ls.binary')
local server = require('spirv-ls.server')

local M = {}

local NO_TARGET = 'none'

function M.assemble()
  local buffer = server.current_buffer()
  if binary.is_listing(buffer) then
    vim.cmd.write()
  else
    server.request(buffer, 'assemble', { uri = vim.uri_from_bufnr(buffer), isModified = vim.bo.modified })
  end
end

function M.disassemble(command)
  local buffer = vim.api.nvim_get_current_buf()
  if not binary.is_listing(buffer) then
    error('Open a .spv file first', 0)
  end
  local default = vim.api.nvim_buf_get_name(buffer):gsub('%.[sS][pP][vV]$', '') .. '.spvasm'
  local output = command.args == '' and default or vim.fn.fnamemodify(command.args, ':p')
  if vim.uv.fs_stat(output) and not command.bang then
    error(('%s exists (add ! to override)'):format(vim.fs.basename(output)), 0)
  end
  local places = { uri = vim.uri_from_bufnr(buffer), output = vim.uri_from_fname(output) }
  server.request(buffer, 'disassemble', vim.tbl_extend('force', binary.listing(buffer), places))
  vim.cmd.split(vim.fn.fnameescape(output))
end

local function choices(buffer, line)
  local found = server.request(buffer, 'targetChoices', { uri = vim.uri_from_bufnr(buffer), line = line - 1 })
  for _, choice in ipairs(found) do
    choice.target, choice.edit = server.given(choice.target), server.given(choice.edit)
    choice.name = choice.target or NO_TARGET
  end
  return found
end

local function choose(buffer, line, name)
  local choice = vim.iter(choices(buffer, line)):find(function(each)
    return each.name == name
  end)
  if not choice then
    error(('%s cannot be the target here; <Tab> lists those that can'):format(name), 0)
  elseif choice.edit then
    vim.lsp.util.apply_text_edits({ choice.edit }, buffer, server.client(buffer).offset_encoding)
    return
  end
  local change = { ['spirv-ls'] = { targetEnv = choice.target or '' } }
  vim.lsp.config(server.NAME, { settings = change }) -- for servers that start later
  for _, client in ipairs(vim.lsp.get_clients({ name = server.NAME })) do
    client.settings = vim.tbl_deep_extend('force', client.settings, change)
    client:notify('workspace/didChangeConfiguration', { settings = client.settings })
  end
end

function M.target(command)
  local buffer, line = server.current_buffer(), vim.fn.line('.')
  if command.args ~= '' then
    return choose(buffer, line, command.args)
  end
  local function describe(choice)
    return vim.trim(('%-18s %s%s'):format(choice.name, choice.detail, choice.isCurrent and ' (in force)' or ''))
  end
  -- A list cannot be told where to open, so the target in force goes first.
  local listed = {}
  for _, choice in ipairs(choices(buffer, line)) do
    table.insert(listed, choice.isCurrent and 1 or #listed + 1, choice)
  end
  vim.ui.select(listed, { prompt = 'Target', format_item = describe }, function(choice)
    if choice then
      server.telling(choose, buffer, line, choice.name)
    end
  end)
end

function M.target_names(typed)
  local ok, found = pcall(function()
    return choices(server.current_buffer(), vim.fn.line('.'))
  end)
  return vim
    .iter(ok and found or {})
    :map(function(choice)
      return vim.startswith(choice.name, typed) and choice.name or nil
    end)
    :totable()
end

function M.restart()
  for _, client in ipairs(vim.lsp.get_clients({ name = server.NAME })) do
    -- It may still be writing a binary, but may also hang.
    for _, is_forced in ipairs({ false, true }) do
      client:stop(is_forced)
      if vim.wait(10000, function()
        return vim.lsp.get_client_by_id(client.id) == nil
      end, 5) then
        break
      end
    end
  end
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_is_loaded(buffer) and vim.bo[buffer].filetype == 'spirv' and vim.bo[buffer].buftype == '' then
      vim.lsp.buf_attach_client(buffer, server.client(buffer).id)
    end
  end
end

--- Runs a code lens's action at the place that the lens names.
function M.at_lens(command, context, action)
  local uri, position = unpack(command.arguments)
  local encoding = server.client(context.bufnr).offset_encoding
  vim.lsp.util.show_document({ uri = uri, range = { start = position, ['end'] = position } }, encoding)
  server.telling(action)
end

return M
