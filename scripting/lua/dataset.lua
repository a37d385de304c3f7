-- Data sets: lists of examples with methods. examples.c reads, checks, splits and writes them.
local dymem, native = ...
local expect, copy_of = native.expect, native.copy

local methods = {}
local Dataset = {__name = "dymem.Dataset", __index = {}}

--- The list `examples` as a data set, with the task, measure and name of `source`.
---@param source table
---@param examples table[]
---@return table
local function like(source, examples)
  examples.task, examples.scored, examples.name = source.task, source.scored, source.name
  return setmetatable(examples, Dataset)
end

---@param seed any
---@return integer
local function seed_of(seed)
  if type(seed) == "table" then
    expect(next(seed, seed.seed and "seed") == nil and (next(seed) or "seed") == "seed",
      "the only option is seed")
    seed = seed.seed
  end
  seed = seed or 1
  expect(math.type(seed) == "integer" and seed >= 0 and seed < 1 << 31,
    "seed must be a whole number from 0 to %d", (1 << 31) - 1)
  return seed
end

---@param path string
---@param options table
---@return table
local function read(path, options)
  local part = options.part or "train"
  expect(part == "train" or part == "dev" or part == "test", "part must be train, dev or test")
  local name = options.name or path:match("([^/]*)$"):match("^[^.]*")
  options.part, options.name = nil, nil
  local examples = native.read(path, part, options)
  examples.name = name
  return setmetatable(examples, Dataset)
end

---@param rows table
---@param options table
---@return table
local function build(rows, options)
  local examples = like(rows, {})
  for key, value in pairs(options) do
    expect(key == "task" or key == "name", "examples in a table take no %s=", key)
    examples[key] = value
  end
  for i, row in ipairs(rows) do
    examples[i] = type(row) == "table" and copy_of(row) or row
  end
  expect(#examples > 0 or next(rows) == nil or getmetatable(rows) == Dataset,
    "dataset needs a file's name, or a list of examples")
  local task = native.task(examples)
  examples.task = #examples > 0 and task or examples.task
  return examples
end

function dymem.dataset(source, options)
  expect(options == nil or type(options) == "table", "a data set's options must be a table")
  options = copy_of(options or {})
  if type(source) == "table" and type(source[1]) == "string" and source[2] == nil then
    for key, value in pairs(source) do options[key] = value end
    source, options[1] = source[1], nil
  end
  if type(source) == "string" then return read(source, options) end
  expect(type(source) == "table", "dataset needs a file's name, or a list of examples")
  return build(source, options)
end
dymem.dataset = native.entry(dymem.dataset)

function methods:filter(wanted)
  expect(type(wanted) == "function", "filter needs a function")
  local kept = {}
  for i = 1, #self do
    if wanted(self[i], i) then kept[#kept + 1] = self[i] end
  end
  return like(self, kept)
end

--- Drops offsets that a change has left pointing at something else, so that the term is looked for.
---@param new table
---@param old table
local function drop_stale_offsets(new, old)
  if not old.from or new.from ~= old.from or new.to ~= old.to or type(new.text) ~= "string" then
    return
  end
  if new.text == old.text and new.aspect == old.aspect then return end
  local first, after = utf8.offset(new.text, new.from + 1), utf8.offset(new.text, new.to + 1)
  if not after or new.text:sub(first, after - 1):lower() ~= tostring(new.aspect):lower() then
    new.from, new.to = nil, nil
  end
end

function methods:map(change)
  expect(type(change) == "function", "map needs a function")
  local changed = {}
  for i = 1, #self do
    local copy = copy_of(self[i])
    changed[i] = change(copy, i) or copy
    expect(type(changed[i]) == "table", "map's function must return an example, or nothing")
    drop_stale_offsets(changed[i], self[i])
  end
  return like(self, changed)
end

function methods:concat(...)
  local all = like(self, table.move(self, 1, #self, 1, {}))
  for i = 1, select("#", ...) do
    local other = select(i, ...)
    expect(getmetatable(other) == Dataset, "only data sets can be joined to one")
    expect(not all.task or not other.task or all.task == other.task,
      "cannot join data sets whose tasks are %s and %s", all.task, other.task)
    table.move(other, 1, #other, #all + 1, all)
    all.task, all.scored = all.task or other.task, all.scored or other.scored
  end
  return all
end

function methods:slice(first, last)
  expect(math.type(first) == "integer" and math.type(last or 0) == "integer",
    "slice needs whole numbers")
  return like(self, table.move(self, math.max(first, 1), math.min(last or #self, #self), 1, {}))
end

--- Those examples whose mark is not `mark`, and those whose is.
---@param examples table
---@param marks any[]
---@param mark any
---@return table kept
---@return table held
local function divide(examples, marks, mark)
  local kept, held = {}, {}
  for i = 1, #marks do
    local part = marks[i] == mark and held or kept
    part[#part + 1] = examples[i]
  end
  return like(examples, kept), like(examples, held)
end

function methods:split(share, seed)
  expect(type(share) == "number" and share > 0 and share < 1,
    "split needs the share to hold out, between 0 and 1")
  return divide(self, native.hold(self, share, seed_of(seed)), true)
end

function methods:folds(count, seed)
  expect(math.type(count) == "integer" and count >= 2, "folds needs a whole number, at least 2")
  local marks, folds = native.fold(self, count, seed_of(seed)), {}
  for fold = 1, count do
    local train, dev = divide(self, marks, fold)
    expect(#dev > 0, "there are too few texts for %d folds", count)
    folds[fold] = {train = train, dev = dev}
  end
  return folds
end

function methods:counts(field)
  local counts = {}
  for i = 1, #self do
    local value = self[i][field or "label"]
    if value ~= nil then counts[value] = (counts[value] or 0) + 1 end
  end
  return counts
end

function methods:save(path)
  expect(type(path) == "string", "save needs a file's name")
  native.save(self, path)
end

function methods:path()
  expect(#self > 0, "the data set is empty")
  local stem = tostring(self.name or ""):gsub("[^%w_-]", ""):sub(1, 40)
  return native.keep(self, stem ~= "" and stem or "examples")
end

for name, method in pairs(methods) do
  Dataset.__index[name] = native.entry(function(self, ...)
    expect(getmetatable(self) == Dataset, "%s needs a data set: write examples:%s(...)", name, name)
    return method(self, ...)
  end)
end

Dataset.__concat = Dataset.__index.concat

function Dataset:__tostring()
  return ("%s: %d examples%s"):format(self.name or "data set", #self,
    self.task and ", task " .. self.task or "")
end

native.kinds[Dataset] = methods.path
