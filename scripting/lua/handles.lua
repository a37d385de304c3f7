-- A handle is a plain table with a metatable, so no misuse of one can reach C. Before a command is
-- given, each handle among its arguments becomes the name or the path that it stands for.
local _, native = ...

local DEEPEST = 40 -- the command refuses what is nested deeper

--- For each metatable of handles, what gives one's name.
---@type table<table, fun(handle: table): string>
native.kinds = {}

--- Raises a usage error at the script's line, unless `condition` holds.
---@param condition any
---@param format string
function native.expect(condition, format, ...)
  if not condition then native.fail(format:format(...)) end
end

--- A shallow copy.
---@param source table
---@return table
function native.copy(source)
  local copy = {}
  for key, value in pairs(source) do copy[key] = value end
  return copy
end

--- A copy of `value`, with names in place of handles.
---@param value any
---@param depth integer
---@param copies table<table, table>
---@return any
local function named(value, depth, copies)
  if type(value) ~= "table" or depth > DEEPEST then return value end
  if copies[value] then return copies[value] end
  local name = native.kinds[getmetatable(value)]
  local copy = name and name(value) or {}
  copies[value] = copy
  if name then return copy end
  for key, item in next, value do copy[key] = named(item, depth + 1, copies) end
  return copy
end

--- `command`, made to take handles.
---@param command function
---@return function
function native.taking_handles(command)
  return function(...)
    local arguments = named(table.pack(...), 0, {})
    return command(table.unpack(arguments, 1, arguments.n))
  end
end
