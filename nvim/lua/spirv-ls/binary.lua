-- Shows a binary as text, and writes that text back.
local server = require('spirv-ls.server')

local M = {}

local group = vim.api.nvim_create_augroup('spirv-ls.binary', {})

--- By buffer: the file that it lists, and what that was when last read or written.
---@type table<integer, { path: string, revision: string, stamp: string }>
local listed = {}

local function stamp(path)
  local stat = vim.uv.fs_stat(path)
  return stat and ('%d %d.%d'):format(stat.size, stat.mtime.sec, stat.mtime.nsec) or ''
end

--- The text of a binary's buffer, and the revision that it came from.
function M.listing(buffer)
  local text = table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), '\n') .. '\n'
  return { text = text, revision = listed[buffer].revision }
end

local function is_kept_copy(path)
  return path:lower():find('%.spv%.orig%.?%d*$') ~= nil
end

local function has_binary_name(path)
  return path:lower():find('%.spv$') or is_kept_copy(path)
end

local function is_same_file(one, other)
  return (vim.uv.fs_realpath(one) or vim.fs.normalize(one)) == (vim.uv.fs_realpath(other) or vim.fs.normalize(other))
end

local function lines_of(text)
  return vim.split(text:gsub('\n$', ''), '\n', { plain = true })
end

--- Asks about what the binary would lose. A `!` stands for the answer about comments.
local function get_consent(buffer, is_forced)
  local params = vim.tbl_extend('force', M.listing(buffer), { uri = vim.uri_from_bufnr(buffer) })
  local lost = server.given(server.request(buffer, 'lostComments', params))
  if lost and #lost.edits > 0 then
    local choice = vim.fn.confirm(lost.message, '&Store names\n&Write without names\n&Cancel', 3, 'Warning')
    if choice == 1 then
      vim.lsp.util.apply_text_edits(lost.edits, buffer, server.client(buffer).offset_encoding)
    elseif choice ~= 2 then
      error('Not written, so that the names are not lost', 0)
    end
  elseif lost and not is_forced then
    if vim.fn.confirm(lost.message, '&Write without comments\n&Cancel', 2, 'Warning') ~= 1 then
      error('Not written. To keep the comments, :write a .spvasm file', 0)
    end
  end
end

--- Shows the file as it is now beside the buffer, in diff mode.
local function compare(buffer)
  local on_disk = server.request(buffer, 'listBinary', { uri = vim.uri_from_bufnr(buffer) })
  local scratch, own = vim.api.nvim_create_buf(false, true), vim.fn.bufwinid(buffer)
  vim.api.nvim_buf_set_lines(scratch, 0, -1, true, lines_of(on_disk.text))
  pcall(vim.api.nvim_buf_set_name, scratch, vim.api.nvim_buf_get_name(buffer) .. ' (on disk)')
  vim.bo[scratch].bufhidden, vim.bo[scratch].modifiable, vim.bo[scratch].syntax = 'wipe', false, 'spirv'
  if own == -1 then
    own = vim.api.nvim_open_win(buffer, true, { split = 'below' })
  end
  for _, window in ipairs({ vim.api.nvim_open_win(scratch, false, { split = 'left', win = own }), own }) do
    vim.api.nvim_win_call(window, vim.cmd.diffthis)
  end
end

local function revert(buffer)
  vim.api.nvim_buf_call(buffer, function()
    vim.cmd.edit({ bang = true })
  end)
end

--- The new revision, or nil if the user chose to do something else about a conflict.
local function send(buffer, path, overwrite)
  local params = vim.tbl_extend('force', M.listing(buffer), { uri = vim.uri_from_fname(path), overwrite = overwrite })
  local saved, refusal = server.try(buffer, 'saveBinary', params)
  if saved then
    return saved.revision
  elseif not vim.tbl_get(refusal, 'data', 'isConflict') then
    error(refusal.message, 0)
  end
  local choice = vim.fn.confirm(refusal.message, 'Com&pare\n&Overwrite\n&Revert\n&Cancel', 4, 'Warning')
  if choice == 2 then
    return send(buffer, path, true)
  end
  local action = ({ compare, nil, revert })[choice] or error(refusal.message, 0)
  vim.schedule(function() -- a buffer cannot be read or split while it is being written
    server.telling(action, buffer)
  end)
end

local function save(buffer, path, is_forced)
  local binary = listed[buffer]
  get_consent(buffer, is_forced)
  local is_own = is_same_file(path, vim.api.nvim_buf_get_name(buffer))
  path = is_own and vim.api.nvim_buf_get_name(buffer) or path
  -- Neovim has already refused to overwrite another file without a `!`.
  local revision = send(buffer, path, is_forced or path ~= binary.path)
  if revision and is_own then
    listed[buffer] = { path = path, revision = revision, stamp = stamp(path) }
    vim.bo[buffer].modified = false
  end
  if revision then
    server.say(('"%s" written'):format(vim.fn.fnamemodify(path, ':~:.')))
  end
end

--- Takes every write to a `.spv` name. A buffer that stays modified makes `:wq` stay.
local function write(event)
  local is_binary = has_binary_name(event.match) or is_same_file(event.match, listed[event.buf].path)
  if is_binary and event.event == 'BufWriteCmd' then
    server.telling(save, event.buf, event.match, vim.v.cmdbang == 1)
  elseif is_binary then
    server.say('Not written: a binary takes only the whole text. Write a .spvasm file', server.ERROR)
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

--- Has the server number the text under the buffer's name as that revision does.
local function hold(buffer, revision)
  return server.request(buffer, 'holdBinary', { uri = vim.uri_from_bufnr(buffer), revision = revision }).revision
end

local function detach(buffer)
  for _, client in ipairs(vim.lsp.get_clients({ name = server.NAME, bufnr = buffer })) do
    vim.lsp.buf_detach_client(buffer, client.id)
  end
end

--- After `:saveas` or `:file`. Under a name that is not a binary's, it is a source like any other.
local function renamed(buffer)
  if has_binary_name(vim.api.nvim_buf_get_name(buffer)) then
    listed[buffer].revision = hold(buffer, listed[buffer].revision)
  else
    release(buffer)
  end
  vim.lsp.buf_attach_client(buffer, server.client(buffer).id)
end

local function list(buffer, path)
  local stamp_then = stamp(path)
  local opened = server.request(buffer, 'listBinary', { uri = vim.uri_from_fname(path) })
  opened.revision = hold(buffer, opened.revision)
  local options = vim.bo[buffer]
  local undolevels, modifiable, readonly = options.undolevels, options.modifiable, options.readonly
  options.undolevels, options.modifiable, options.readonly = -1, true, false -- undo must not lead back to the bytes
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, lines_of(opened.text))
  options.fileformat, options.fileencoding, options.bomb, options.endofline = 'unix', 'utf-8', false, true
  options.undolevels, options.modifiable, options.readonly = undolevels, modifiable, readonly or is_kept_copy(path)
  options.modified, options.autoread = false, false
  listed[buffer] = { path = path, revision = opened.revision, stamp = stamp_then }

  local function on(events, callback)
    vim.api.nvim_create_autocmd(events, { group = group, buffer = buffer, callback = callback })
  end
  on({ 'BufWriteCmd', 'FileWriteCmd', 'FileAppendCmd' }, write)
  on('FileChangedShell', file_changed)
  on('BufFilePre', function()
    detach(buffer)
  end)
  on('BufFilePost', function()
    server.telling(renamed, buffer)
  end)
  on({ 'BufReadPre', 'BufUnload' }, function()
    release(buffer)
    detach(buffer) -- the server must not see the bytes that are about to be read
  end)
  options.filetype = 'spirv'
end

--- Replaces the bytes that Neovim has read. If that fails, or with `nvim -b`, they stay.
function M.read(buffer)
  local path = vim.api.nvim_buf_get_name(buffer)
  local stat = vim.uv.fs_stat(path)
  if not stat or not has_binary_name(path) or vim.bo[buffer].binary then
    return
  end
  -- Some projects give assembly the suffix `.spv`. Text has no NUL, and a binary has one as its fifth byte.
  local is_text = stat.size > 4 and not table.concat(vim.api.nvim_buf_get_lines(buffer, 0, 8, false)):find('%z')
  if not is_text and not server.telling(list, buffer, path) then
    vim.bo[buffer].readonly = true -- they were read as text, so writing them would change them
  end
end

function M.is_listing(buffer)
  return listed[buffer] ~= nil
end

return M
