-- The control-flow graph as a list of blocks and their edges, in a window beside the source.
local server = require('spirv-ls.server')

local M = {}

local GRAPH = 'controlFlowGraph'
local PAUSE = 150 -- milliseconds
local NAME = 'spirv-ls://graph'
local NO_FILE = 'Open a SPIR-V file to see its control flow.'
local NO_FUNCTION = 'This module has no function with a body.'

local namespace = vim.api.nvim_create_namespace('spirv-ls.graph')
local timer = assert(vim.uv.new_timer())

--- `targets` gives the block that each line leads to, and `rows` each block's first line.
---@type { buffer: integer, window: integer, source: integer?, tick: integer?, graph: table?, targets: table, rows: table }?
local view

local function is_within(range, line)
  return range.start.line <= line and line <= range['end'].line
end

local function question(source, more)
  return vim.tbl_extend('error', { textDocument = { uri = vim.uri_from_bufnr(source) } }, more)
end

local function lines_of(graph)
  if #graph.blocks == 0 then
    return { (('%s has no body.'):format(graph['function']):gsub('%c', ' ')) }
  end
  local by_label, leaving = {}, {}
  for _, block in ipairs(graph.blocks) do
    by_label[block.label], leaving[block.label] = block, {}
  end
  for _, edge in ipairs(graph.edges) do
    table.insert(leaving[edge.from], edge)
  end
  local lines = { ('%s: %d block%s'):format(graph['function'], #graph.blocks, #graph.blocks == 1 and '' or 's') }
  local function add(text, note, block)
    lines[#lines + 1] = (note ~= '' and ('%s  ; %s'):format(text, note) or text):gsub('%c', ' ')
    view.targets[#lines] = block
  end
  for number, block in ipairs(graph.blocks) do
    add('', '')
    add(block.label, block.role, block)
    view.rows[number] = #lines
    for _, edge in ipairs(leaving[block.label]) do
      add('  -> ' .. edge.to, edge.label, by_label[edge.to])
    end
  end
  return lines
end

--- Shows the graph of a source, or else the notice.
local function draw(source, graph, notice)
  view.source, view.graph, view.targets, view.rows = source, graph, {}, {}
  vim.bo[view.buffer].modifiable = true
  vim.api.nvim_buf_set_lines(view.buffer, 0, -1, true, graph and lines_of(graph) or { notice })
  vim.bo[view.buffer].modifiable = false
  -- The window bar shows a variable, so that a file's name is never read as a format.
  vim.b[view.buffer].spirv_source = source and vim.fn.fnamemodify(vim.fn.bufname(source), ':~:.') or ''
  vim.cmd.redrawstatus({ bang = true })
end

local function mark(line)
  vim.api.nvim_buf_clear_namespace(view.buffer, namespace, 0, -1)
  for number, block in ipairs(view.graph and view.graph.blocks or {}) do
    if is_within(block.range, line) then
      local row = view.rows[number]
      vim.api.nvim_buf_set_extmark(view.buffer, namespace, row - 1, 0, { line_hl_group = 'Visual' })
      for _, window in ipairs(vim.fn.win_findbuf(view.buffer)) do
        if window ~= vim.api.nvim_get_current_win() then
          vim.api.nvim_win_set_cursor(window, { row, 0 })
        end
      end
      return
    end
  end
end

local function follow()
  if not view then
    return
  end
  if vim.bo.filetype == 'spirv' then
    view.window = vim.api.nvim_get_current_win()
  end
  local source = vim.api.nvim_win_is_valid(view.window) and vim.api.nvim_win_get_buf(view.window)
  local client = source and vim.lsp.get_clients({ name = server.NAME, bufnr = source })[1]
  if not client then
    if not (view.source and vim.api.nvim_buf_is_loaded(view.source)) then
      draw(nil, nil, NO_FILE)
    end
    return
  end
  local line, tick = vim.fn.line('.', view.window) - 1, vim.b[source].changedtick
  local previous = view.source == source and view.graph or nil
  local turn = {}
  view.turn = turn
  if previous and view.tick == tick and is_within(previous.range, line) then
    return mark(line)
  end
  -- Outside every function, the last one stays.
  local asked = { position = { line = line, character = 0 }, fallback = previous and previous['function'] }
  client:request('spirv-ls/' .. GRAPH, question(source, asked), function(failure, graph)
    if not failure and view and view.turn == turn and vim.api.nvim_buf_is_loaded(source) then
      view.tick = tick
      draw(source, graph, NO_FUNCTION)
      mark(line)
    end
  end, source)
end

local function jump()
  local block = view.targets[vim.fn.line('.')]
  if not (block and vim.api.nvim_buf_is_loaded(view.source)) then
    return
  end
  if view.tick ~= vim.b[view.source].changedtick then
    local same = question(view.source, { position = view.graph.range.start, ['function'] = view.graph['function'] })
    local graph = server.request(view.source, GRAPH, same)
    block = vim.iter(graph and graph.blocks or {}):find(function(each)
      return each.label == block.label
    end) or block
  end
  if not vim.api.nvim_win_is_valid(view.window) then
    view.window = vim.api.nvim_open_win(view.source, false, { split = 'left' })
  end
  vim.api.nvim_set_current_win(view.window)
  vim.api.nvim_set_current_buf(view.source)
  vim.cmd.normal({ (block.range.start.line + 1) .. 'G^', bang = true })
end

--- Makes the buffer in a window the graph of the source in another.
local function adopt(window, source_window)
  local buffer = vim.api.nvim_win_get_buf(window)
  view = { buffer = buffer, window = source_window, targets = {}, rows = {} }
  local own = vim.bo[buffer]
  own.buftype, own.bufhidden, own.buflisted, own.swapfile = 'nofile', 'wipe', false, false
  own.syntax, own.modifiable, own.undolevels = 'spirv', false, -1
  local options = vim.wo[window][0]
  options.number, options.relativenumber, options.wrap, options.spell = false, false, false, false
  options.winbar = "%<%{get(b:, 'spirv_source', '')}"
  vim.keymap.set('n', '<CR>', function()
    server.telling(jump)
  end, { buffer = buffer, desc = 'Go to this block' })
  vim.keymap.set('n', 'q', '<C-w>q', { buffer = buffer, desc = 'Close the graph' })

  local group = vim.api.nvim_create_augroup('spirv-ls.graph', {})
  local moves = { 'BufEnter', 'BufUnload', 'CursorMoved', 'CursorMovedI', 'TextChanged', 'TextChangedI', 'LspAttach' }
  vim.api.nvim_create_autocmd(moves, {
    group = group,
    callback = function()
      timer:start(PAUSE, 0, vim.schedule_wrap(follow))
    end,
  })
  vim.api.nvim_create_autocmd('BufWipeout', {
    group = group,
    buffer = buffer,
    callback = function()
      view = nil
      vim.api.nvim_del_augroup_by_id(group)
    end,
  })
end

function M.show()
  server.client(server.current_buffer()) -- says so if there is no server
  if view and vim.fn.bufwinid(view.buffer) == -1 then
    vim.api.nvim_buf_delete(view.buffer, { force = true }) -- it is in another tab page
  end
  if not view then
    local buffer = vim.api.nvim_create_buf(false, true)
    vim.api.nvim_buf_set_name(buffer, NAME)
    local width = math.min(48, math.floor(vim.o.columns / 2))
    adopt(vim.api.nvim_open_win(buffer, false, { split = 'right', width = width }), vim.api.nvim_get_current_win())
  end
  follow()
end

--- A session brings the graph's window back empty, with only its name.
function M.restore(buffer)
  local window = vim.fn.win_findbuf(buffer)[1]
  if not window then
    return vim.api.nvim_buf_delete(buffer, { force = true })
  end
  local beside = vim.iter(vim.api.nvim_tabpage_list_wins(vim.api.nvim_win_get_tabpage(window))):find(function(each)
    return vim.bo[vim.api.nvim_win_get_buf(each)].filetype == 'spirv'
  end)
  adopt(window, beside or -1)
  follow()
end

return M
