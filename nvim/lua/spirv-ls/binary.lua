-- Shows a binary as text, and writes that text back.
local server = require('spirv-ls.server')

local M = {}

local group = vim.api.nvim_create_augroup('spirv-ls.binary', {})

--- By buffer: the file that it lists, and what that was when last read or written.
---@type table<integer, { path: string, revision: string, stamp: string, is_warned: boolean? }>
local listed = {}

local function stamp(path)
  local stat = vim.uv.fs_stat(path)
  return stat and ('%d %d.%d'):format(stat.size, stat.mtime.sec, stat.mtime.nsec) or ''
end

local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), '\n') .. '\n'
end

local function save(buffer, is_forced)
  local binary = listed[buffer]
  local params = { uri = vim.uri_from_fname(binary.path), text = text_of(buffer), revision = binary.revision }
  local lost = not (binary.is_warned or is_forced) and server.request(buffer, 'lostComments', params)
  if lost then
    if vim.fn.confirm(lost.message, '&Write without comments\n&Cancel', 2, 'Warning') ~= 1 then
      error('Not written. To keep the comments, :write a .spvasm file', 0)
    end
    binary.is_warned = true
  end
  binary.revision = server.request(buffer, 'saveBinary', params).revision
  binary.stamp = stamp(binary.path)
  vim.bo[buffer].modified = false
end

--- Takes every write to a `.spv` name. A buffer that stays modified makes `:wq` stay.
local function write(event)
  local binary = listed[event.buf]
  if event.event == 'BufWriteCmd' and vim.fs.normalize(event.match) == vim.fs.normalize(binary.path) then
    if server.telling(save, event.buf, vim.v.cmdbang == 1) then
      server.say(('"%s" written'):format(vim.fn.fnamemodify(binary.path, ':~:.')))
    end
  elseif vim.endswith(event.match:lower(), '.spv') then
    server.say('Not written: a binary takes only the whole text that came from it. Write a .spvasm file', server.ERROR)
  else
    local range = event.event == 'BufWriteCmd' and '' or "'[,']"
    local how = event.event == 'FileAppendCmd' and '>>' or ''
    -- Neovim has already refused to overwrite a file without a `!`.
    vim.cmd(('noautocmd %swrite! %s %s %s'):format(range, vim.v.cmdarg, how, vim.fn.fnameescape(event.match)))
  end
end

--- Neovim takes the server's write for someone else's.
local function file_changed(event)
  local binary = listed[event.buf]
  if stamp(binary.path) == binary.stamp then
    vim.v.fcs_choice = ''
  else
    vim.v.fcs_choice = vim.v.fcs_reason == 'changed' and 'edit' or 'ask'
  end
end

local function release(buffer)
  listed[buffer] = nil
  vim.api.nvim_clear_autocmds({ group = group, buffer = buffer })
  vim.api.nvim_buf_call(buffer, function()
    vim.cmd('setlocal autoread<')
  end)
end

local function list(buffer, path)
  local opened = server.request(buffer, 'openBinary', { uri = vim.uri_from_fname(path) })
  local options = vim.bo[buffer]
  local undolevels, modifiable, readonly = options.undolevels, options.modifiable, options.readonly
  options.undolevels, options.modifiable, options.readonly = -1, true, false -- undo must not lead back to the bytes
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(opened.text:gsub('\n$', ''), '\n', { plain = true }))
  options.fileformat, options.fileencoding, options.bomb, options.endofline = 'unix', 'utf-8', false, true
  options.undolevels, options.modifiable, options.readonly = undolevels, modifiable, readonly
  options.modified, options.autoread = false, false
  listed[buffer] = { path = path, revision = opened.revision, stamp = stamp(path) }

  local function on(events, callback)
    vim.api.nvim_create_autocmd(events, { group = group, buffer = buffer, callback = callback })
  end
  on({ 'BufWriteCmd', 'FileWriteCmd', 'FileAppendCmd' }, write)
  on('FileChangedShell', file_changed)
  on('BufFilePost', function()
    if not vim.endswith(vim.api.nvim_buf_get_name(buffer):lower(), '.spv') then
      release(buffer) -- after `:saveas`, it is a source like any other
    end
  end)
  on({ 'BufReadPre', 'BufUnload' }, function()
    release(buffer)
    -- The server must not see the bytes that are about to be read.
    for _, client in ipairs(vim.lsp.get_clients({ name = server.NAME, bufnr = buffer })) do
      vim.lsp.buf_detach_client(buffer, client.id)
    end
  end)
  options.filetype = 'spirv'
end

--- Replaces the bytes that Neovim has read. If that fails, or with `nvim -b`, they stay.
function M.read(buffer)
  local path = vim.api.nvim_buf_get_name(buffer)
  -- Some projects give assembly the suffix `.spv`. Text has no NUL, and a binary has one in its first few bytes.
  local has_nul = table.concat(vim.api.nvim_buf_get_lines(buffer, 0, 8, false)):find('%z')
  if has_nul and not vim.bo[buffer].binary and vim.uv.fs_stat(path) and not server.telling(list, buffer, path) then
    vim.bo[buffer].readonly = true -- they were read as text, so writing them would change them
  end
end

function M.is_listing(buffer)
  return listed[buffer] ~= nil and listed[buffer].path == vim.api.nvim_buf_get_name(buffer)
end

return M
