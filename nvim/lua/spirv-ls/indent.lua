-- The 'indentexpr'. It must answer before the next key, so it does not ask the server.
local REACH = 40
local STRING_REACH = 500
local NEIGHBOURS = 3
local USUAL_COLUMN = 15
local LEAST_COLUMN = 9

--- How far the opcode is from the start of the instruction, if the line opens one.
local function lead(line)
  local text = vim.fn.getline(line)
  local result = text:match('^%s*(%%[%w_]+%s+=)')
  return result and #result + 1 or text:match('^%s*Op%u') and 0 or nil
end

--- Reads from the last instruction above that has a string. The highlighting lags behind fast typing.
local function starts_in_string(line)
  local above = vim.api.nvim_buf_get_lines(0, math.max(line - 1 - STRING_REACH, 0), line - 1, false)
  for first = #above, 1, -1 do
    if above[first]:find(' "', 1, true) and above[first]:match('^[%s%%%w_=]*Op%u[^"\\;]* "') then
      local is_open, is_comment = false, false
      for sign in table.concat(above, '\n', first):gsub('\\.', ''):gmatch('[";\n]') do
        is_comment = sign ~= '\n' and (is_comment or (sign == ';' and not is_open))
        is_open = is_open ~= (sign == '"' and not is_comment)
      end
      return is_open
    end
  end
  return false
end

--- The column that the opcodes near a line stand in, if more lines agree on that than on where they start.
local function column_near(line)
  local columns, starts, column, most_starts = {}, {}, nil, 0
  for _, step in ipairs({ -1, 1 }) do
    local seen = 0
    for other = line + step, line + step * REACH, step do
      if seen < NEIGHBOURS and lead(other) then
        local start = vim.fn.indent(other)
        local at = start + lead(other)
        seen = seen + 1
        -- A name too long for the column starts at the margin.
        if start > 0 or at < USUAL_COLUMN then
          starts[start] = (starts[start] or 0) + 1
          most_starts = math.max(most_starts, starts[start])
        end
        if start > 0 and at >= LEAST_COLUMN and not vim.fn.getline(other):match('^%s*\t') then
          columns[at] = (columns[at] or 0) + 1
          column = columns[at] > (columns[column] or 0) and at or column
        end
      end
    end
  end
  return column and columns[column] >= most_starts and column or nil
end

return function(line)
  if starts_in_string(line) then
    return -1
  end
  local column, text = column_near(line), vim.fn.getline(line)
  if column and lead(line) then
    return math.max(column - lead(line), 0)
  elseif text:match('%S') and (text:match('^%s') or vim.fn.mode() ~= 'i' or vim.fn.col('.') > 1) then
    return -1
  end
  local above = vim.fn.prevnonblank(line - 1)
  return not vim.fn.getline(above):match('^%s*;') and column or math.max(vim.fn.indent(above), 0)
end
