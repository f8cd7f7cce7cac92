local server = require('spirv-ls.server')

local M = {}

local INSTALL = 'Install it with Python 3.11 or later: `pipx install .` in the spirv-ls repository'

local function check_program()
  local command = vim.lsp.config[server.NAME].cmd
  if type(command) ~= 'table' then
    return vim.health.info('`cmd` is a function, and is not tried')
  elseif server.missing() then
    return vim.health.error(server.missing(), INSTALL)
  end
  -- Starting fails for a script whose Python has been removed, as by an upgrade.
  local probe = vim.list_extend(vim.list_slice(command), { '--version' })
  local has_started, process = pcall(vim.system, probe, { text = true })
  local done = has_started and process:wait(30000) or { stderr = tostring(process) }
  if done.code == 0 then
    vim.health.ok(('%s (%s)'):format(vim.trim(done.stdout), vim.fn.exepath(command[1])))
  else
    vim.health.error(('%s does not run: %s'):format(command[1], vim.trim(done.stderr or '')), INSTALL)
  end
end

function M.check()
  vim.health.start('spirv-ls')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('Neovim 0.11 or later is needed')
  end
  check_program()
  if vim.filetype.match({ filename = 'a.spvasm' }) ~= 'spirv' then
    vim.health.error('.spvasm files do not get the filetype spirv', 'Load the plugin at startup, not lazily')
  end
  local clients = vim.lsp.get_clients({ name = server.NAME })
  for _, client in ipairs(clients) do
    local count = vim.tbl_count(client.attached_buffers)
    vim.health.ok(('Running in %s, with %d buffer(s)'):format(client.root_dir or 'single-file mode', count))
  end
  if #clients == 0 then
    vim.health.info('Not running; it starts with the first SPIR-V file')
  end
  vim.health.info('Log: ' .. vim.lsp.log.get_filename())
end

return M
