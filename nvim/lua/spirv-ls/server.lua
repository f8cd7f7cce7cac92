-- Reaches the server, and tells the user what it says.
local M = {}

M.NAME = 'spirv_ls'
M.ERROR = vim.lsp.protocol.MessageType.Error
M.WARNING = vim.lsp.protocol.MessageType.Warning

local PATIENCE = 60000 -- milliseconds; CTRL-C ends a wait sooner

--- Neovim 0.11 reads a field that is null as nil, and 0.12 as `vim.NIL`.
function M.given(value)
  return value ~= vim.NIL and value or nil
end

--- Shows one line, so that there is no "Press ENTER". `:messages` has the whole text.
function M.say(message, level)
  vim.schedule(function()
    local shortmess = vim.o.shortmess
    vim.opt.shortmess:append('T')
    vim.cmd.redraw()
    vim.cmd.echohl(({ [M.ERROR] = 'ErrorMsg', [M.WARNING] = 'WarningMsg' })[level] or 'None')
    vim.cmd.echomsg(vim.fn.string((message:gsub('%c', ' '))))
    vim.cmd.echohl('None')
    vim.o.shortmess = shortmess
  end)
end

--- Runs a function whose failures are messages for the user. Returns whether it went well.
function M.telling(action, ...)
  local ok, failure = pcall(action, ...)
  if not ok then
    M.say(tostring(failure), M.ERROR)
  end
  return ok
end

--- What to tell the user if the program is not installed.
function M.missing()
  local command = vim.lsp.config[M.NAME].cmd
  if type(command) == 'table' and vim.fn.executable(command[1]) == 0 then
    return ('Cannot find %s. Put it on PATH, or set cmd in vim.lsp.config'):format(command[1])
  end
end

--- The client for a buffer, which is started if need be.
function M.client(buffer)
  local client = vim.lsp.get_clients({ name = M.NAME, bufnr = buffer })[1]
  if client and not client:is_stopped() then
    return client
  end
  if M.missing() then
    error(M.missing(), 0)
  end
  local config = vim.deepcopy(vim.lsp.config[M.NAME])
  if type(config.root_dir) ~= 'string' then
    config.root_dir = vim.fs.root(buffer, config.root_markers)
  end
  client = vim.lsp.get_client_by_id(vim.lsp.start(config, { bufnr = buffer, attach = false }) or -1)
  vim.wait(PATIENCE, function()
    return not client or client.initialized or client:is_stopped()
  end, 5)
  if not (client and client.initialized) then
    error('spirv-ls did not start; see :checkhealth spirv-ls', 0)
  end
  return client
end

--- Waits for a server that is starting, because a `:wq` would otherwise end Neovim first.
function M.tell_of_missed_write(buffer)
  local running = vim.lsp.get_clients({ name = M.NAME, bufnr = buffer })[1]
  local is_enabled = not vim.lsp.is_enabled or vim.lsp.is_enabled(M.NAME) -- it came with Neovim 0.11.2
  if not running and is_enabled and not M.missing() then
    local client = M.client(buffer)
    vim.lsp.buf_attach_client(buffer, client.id)
    client:notify('textDocument/didSave', { textDocument = { uri = vim.uri_from_bufnr(buffer) } })
  end
end

--- The result of one of the server's own requests, or else nil and the error.
function M.try(buffer, method, params)
  local answer, reason = M.client(buffer):request_sync('spirv-ls/' .. method, params, PATIENCE, buffer)
  if not answer then
    return nil, { message = ('spirv-ls did not answer: %s'):format(reason) }
  end
  return answer.result, answer.err
end

--- Likewise, but raises the error's message.
function M.request(buffer, method, params)
  local result, refusal = M.try(buffer, method, params)
  if refusal then
    error(refusal.message, 0)
  end
  return result
end

--- The current buffer, which must hold SPIR-V.
function M.current_buffer()
  if vim.bo.filetype ~= 'spirv' then
    error('This is not a SPIR-V buffer', 0)
  end
  return vim.api.nvim_get_current_buf()
end

return M
