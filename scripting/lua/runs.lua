-- Methods for what commands return: runs, groups, models, and work that was not waited for. The
-- tables stay as --json prints them.
local dymem, native = ...
local expect, entry = native.expect, native.entry

local LOOK_EVERY = 0.1 -- seconds, at a run that another process trains

local methods = {}
local Run = {__name = "dymem.Run", __index = {}}
local Pending = {__name = "dymem.Pending", __index = {}}
local tickets = setmetatable({}, {__mode = "k"}) -- of jobs that were not waited for, by receipt

---@param handle table
---@return string
local function name_of(handle)
  local name = handle.run or handle.group
  expect(type(name) == "string", "the handle has lost its run's name")
  return name
end
native.kinds[Run] = name_of

--- Gives methods to a value that names a run or a group, and to the runs that it lists.
---@param value any
---@return any
local function adopt(value)
  if type(value) ~= "table" or getmetatable(value) then return value end
  for _, member in ipairs(type(value.runs) == "table" and value.runs or value) do adopt(member) end
  return type(value.run or value.group) == "string" and setmetatable(value, Run) or value
end

---@param name string
---@return table
local function join(name)
  while true do
    local result = native.join(name)
    if result then return adopt(result) end
    dymem.sleep(LOOK_EVERY)
  end
end

---@param what any
---@return any
local function wait_for(what)
  if type(what) == "string" then return join(what) end
  local ticket = tickets[what]
  if getmetatable(what) ~= Run then return ticket and adopt(native.redeem(ticket)) or what end
  -- A run that fails before its first step leaves no name behind, so only its job can say why.
  local ok, result = pcall(join, name_of(what))
  if ok and result.state ~= "failed" then return result end
  if ticket and native.ended(ticket) then native.redeem(ticket) end
  return ok and result or error(result, 0)
end

dymem.wait = entry(function(...)
  local results = table.pack(...)
  expect(results.n > 0, "wait needs a run, or what a command returned with wait = false")
  for i = 1, results.n do
    expect(results[i] ~= nil, "wait was given nil")
    results[i] = wait_for(results[i])
  end
  return table.unpack(results, 1, results.n)
end)

dymem.model = entry(function(name)
  if getmetatable(name) == Run then return name end
  expect(type(name) == "string", "model needs a run's name, or the path of an exported model")
  return adopt{run = native.status(name).run}
end)

-- ---- Commands ----

local gives_runs = {train = true, fork = true, resume = true, show = true, runs = true}

--- The arguments, with on_epoch changed so that it is given a handle.
---@return any ...
local function with_handle_for_epochs(...)
  local arguments = table.pack(...)
  for i = 1, arguments.n do
    local on_epoch = type(arguments[i]) == "table" and rawget(arguments[i], "on_epoch")
    if type(on_epoch) == "function" then
      arguments[i] = native.copy(arguments[i])
      arguments[i].on_epoch = function(epoch) return on_epoch(setmetatable(epoch, Run)) end
    end
  end
  return table.unpack(arguments, 1, arguments.n)
end

--- What a command returned, with the methods that suit it.
---@param name string
---@param value any
---@return any
local function dressed(name, value)
  local ticket = type(value) == "table" and value["(ticket)"]
  if not ticket then return gives_runs[name] and adopt(value) or value end
  value["(ticket)"], tickets[value] = nil, ticket
  return getmetatable(adopt(value)) and value or setmetatable(value, Pending)
end

--- The function of `dymem` for a command.
---@param name string
---@param command function
---@return function
local function bind(name, command)
  command = native.taking_handles(command)
  return entry(function(...) return dressed(name, command(with_handle_for_epochs(...))) end)
end

for _, command in ipairs(native.commands) do
  local name = command.name
  dymem[name] = bind(name, dymem[name])
  if command.takes_run then methods[name] = dymem[name] end
end

-- ---- Predicting from memory ----

---@param value any
---@return boolean
local function is_list(value)
  return type(value) == "table" and getmetatable(value) ~= Run and value[1] ~= nil
end

---@param list table
---@return string
local function encoded(list)
  if type(list[1]) == "table" then return native.encode(list) end
  local lines = {}
  for i = 1, #list do
    expect(type(list[i]) == "string", "text %d is a %s, not a string", i, type(list[i]))
    lines[i] = list[i]:gsub("[\r\n]", " ")
  end
  return native.typed_header .. table.concat(lines, "\n") .. "\n"
end

local predict_file = dymem.predict

-- No run will need these texts again, so they go by a temporary file and leave nothing behind.
dymem.predict = entry(function(...)
  local run, texts, options = ...
  local named = type(run) == "string" or getmetatable(run) == Run
  if named and type(texts) == "table" and next(texts) == nil then return {} end
  if not (named and is_list(texts)) then return predict_file(...) end
  options = native.copy(options or {})
  for key, value in pairs(getmetatable(texts) and {} or texts) do
    if type(key) == "string" then options[key] = value end
  end
  options.encoding = nil -- they are UTF-8, whatever files are
  expect(options.wait ~= false, "predict must wait for texts in memory; give it examples:path()")
  local file <close>, message = io.tmpfile()
  expect(file, "cannot make a temporary file: %s", message)
  assert(file:write(encoded(texts)) and file:flush(), "cannot write a temporary file")
  return predict_file(run, native.path(file), options)
end)

-- ---- Methods ----

methods.predict, methods.wait, methods.remove = dymem.predict, dymem.wait, dymem.remove

function methods:status() return native.status(name_of(self)) end
function methods:curves() return native.curves(name_of(self)) end

function methods:rename(name)
  dymem.rename(self, name)
  self.run = name
  return self
end

for name, method in pairs(methods) do
  Run.__index[name] = entry(function(self, ...)
    expect(getmetatable(self) == Run, "%s needs a run: write run:%s(...)", name, name)
    return method(self, ...)
  end)
end

Pending.__index.wait = dymem.wait

-- A sweep's receipt stands for its name.
native.kinds[Pending] = function(receipt)
  expect(type(receipt.sweep) == "string", "that work has no name; wait for its result")
  return receipt.sweep
end
for _, name in ipairs{"show", "stop", "resume"} do Pending.__index[name] = dymem[name] end
