-- The control-flow graph as a list of blocks and their edges, in a window beside the source.
local server = require('spirv-ls.server')

local M = {}

local GRAPH = 'controlFlowGraph'
local PAUSE = 150 -- milliseconds
local NO_FUNCTION = 'This module has no function with a body.'

local namespace = vim.api.nvim_create_namespace('spirv-ls.graph')
local timer = assert(vim.uv.new_timer())

--- `targets` gives the block that each line leads to, and `rows` each block's first line.
---@type { buffer: integer, window: integer, source: integer?, tick: integer?, graph: table?, targets: table, rows: table }?
local view

local function is_within(range, line)
  return range.start.line <= line and line <= range['end'].line
end

local function question(source, position, name)
  return { textDocument = { uri = vim.uri_from_bufnr(source) }, position = position, ['function'] = name }
end

local function lines_of(graph)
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

local function draw(graph)
  view.graph, view.targets, view.rows = graph, {}, {}
  vim.bo[view.buffer].modifiable = true
  vim.api.nvim_buf_set_lines(view.buffer, 0, -1, true, graph and lines_of(graph) or { NO_FUNCTION })
  vim.bo[view.buffer].modifiable = false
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
  if view and vim.bo.filetype == 'spirv' then
    view.window = vim.api.nvim_get_current_win()
  elseif not (view and vim.api.nvim_win_is_valid(view.window)) then
    return
  end
  local source, line = vim.api.nvim_win_get_buf(view.window), vim.fn.line('.', view.window) - 1
  local client = vim.lsp.get_clients({ name = server.NAME, bufnr = source })[1]
  if not client then
    return
  end
  local tick = vim.b[source].changedtick
  local previous = view.source == source and view.graph or nil
  if previous and view.tick == tick and is_within(previous.range, line) then
    return mark(line)
  end
  local turn = {}
  view.turn = turn
  local function ask(position, name, take)
    client:request('spirv-ls/' .. GRAPH, question(source, position, name), function(failure, graph)
      if not failure and view and view.turn == turn then
        take(graph)
      end
    end, source)
  end
  local function show(graph)
    view.source, view.tick = source, tick
    draw(graph)
    mark(line)
  end
  ask({ line = line, character = 0 }, nil, function(graph)
    if not (graph and previous) or is_within(graph.range, line) then
      return show(graph)
    end
    -- Outside every function, the last one stays.
    ask(previous.range.start, previous['function'], function(same)
      show(same or graph)
    end)
  end)
end

local function jump()
  local block = view.targets[vim.fn.line('.')]
  if not (block and vim.api.nvim_buf_is_loaded(view.source)) then
    return
  end
  if view.tick ~= vim.b[view.source].changedtick then
    local same = question(view.source, view.graph.range.start, view.graph['function'])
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

local function open()
  local buffer = vim.api.nvim_create_buf(false, true)
  view = { buffer = buffer, window = vim.api.nvim_get_current_win(), targets = {}, rows = {} }
  vim.api.nvim_buf_set_name(buffer, 'spirv-ls://graph')
  vim.bo[buffer].bufhidden, vim.bo[buffer].syntax, vim.bo[buffer].modifiable = 'wipe', 'spirv', false
  local width = math.min(48, math.floor(vim.o.columns / 2))
  local options = vim.wo[vim.api.nvim_open_win(buffer, false, { split = 'right', width = width })][0]
  options.number, options.relativenumber, options.wrap, options.spell = false, false, false, false
  vim.keymap.set('n', '<CR>', function()
    server.telling(jump)
  end, { buffer = buffer, desc = 'Go to this block' })
  vim.keymap.set('n', 'q', '<C-w>q', { buffer = buffer, desc = 'Close the graph' })

  local group = vim.api.nvim_create_augroup('spirv-ls.graph', {})
  vim.api.nvim_create_autocmd({ 'CursorMoved', 'CursorMovedI', 'TextChanged', 'TextChangedI', 'LspAttach' }, {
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
    open()
  end
  follow()
end

return M
