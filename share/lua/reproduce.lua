-- `dymem reproduce`: rebuilds the papers' tables. Its arguments are its options, as key=value.
local cells = require "reproduce.cells"
local columns = require "reproduce.columns"
local grid = require "reproduce.dyadic_cells"

local USUAL_TRIALS = 24

---@type table<string, string?> table, trials, time, seeds, vectors and plan
local options = {}
for _, word in ipairs(arg) do
  local key, value = word:match("^(%w+)=(.*)$")
  options[key] = value
end
grid.vectors = options.vectors or grid.vectors

---@param format string
---@param ... any
local function say(format, ...) io.stderr:write(format:format(...), "\n") end

---@param seconds number
---@return string
local function duration(seconds)
  return seconds < 90 and ("%.0f s"):format(seconds) or ("%.0f min"):format(seconds / 60)
end

---@return Part[]
local function chosen_parts()
  local parts = {}
  for _, module in ipairs {"dyadic_scores", "dyadic_studies", "dag"} do
    for _, part in ipairs((require("reproduce." .. module))) do
      if
        not options.table or ("," .. options.table .. ","):find("," .. part.name .. ",", 1, true)
      then
        parts[#parts + 1] = part
      end
    end
  end
  return parts
end

---@param parts Part[]
---@return Cell[] cells Each once, and after its parent
local function cells_of(parts)
  local list, listed = {}, {}
  ---@param cell Cell?
  local function add(cell)
    if cell and not listed[cell] then
      listed[cell] = true
      add(cell.parent)
      list[#list + 1] = cell
    end
  end
  for _, part in ipairs(parts) do
    for _, cell in ipairs(part.cells) do
      add(cell)
    end
  end
  return list
end

local cores = dymem.doctor().cores

---@param list Cell[]
---@param effort Effort
---@return number seconds For those that can run and have not
local function estimate(list, effort)
  local seconds = 0
  for _, cell in ipairs(list) do
    local waiting = not cell.outcome and not cell.column.missing
    seconds = seconds
      + (waiting and cells.cost(cell, effort) / math.min(cores, cells.MOST_CORES) or 0)
  end
  return seconds
end

---With a budget of time, the most trials that fit; if none do, no search and two seeds.
---@param list Cell[]
---@return Effort
local function effort_for(list)
  local effort =
    {trials = tonumber(options.trials) or USUAL_TRIALS, seeds = tonumber(options.seeds)}
  local time = tonumber(options.time)
  if time then
    effort.trials = cells.MOST_TRIALS
    while effort.trials > 1 and estimate(list, effort) > time do
      effort.trials = effort.trials * 9 // 10
    end
    effort.seeds = effort.seeds or estimate(list, effort) > time and 2 or nil
  end
  return effort
end

---@param list Cell[]
---@return table<string, true> names In the catalogue, that are needed and not here
local function absent(list)
  local needed, names = {}, {}
  for _, cell in ipairs(list) do
    needed.glove = needed.glove or cell.settings.vectors == "glove"
    for _, name in ipairs(cell.column.needs) do
      needed[name] = true
    end
  end
  for _, entry in ipairs(dymem.fetch()) do
    names[entry.name] = needed[entry.name] and not entry.here or nil
  end
  return names
end

---@param list Cell[]
---@param effort Effort
local function run(list, effort)
  -- Of the cells that were not done already. From 60, so that one short cell says little.
  local expected, taken = 60, 60
  for i, cell in ipairs(list) do
    if not cell.column.missing then
      local start, cost = dymem.clock(), estimate({cell}, effort)
      cells.run(cell, effort)
      local seconds = dymem.clock() - start
      if seconds > cost / 10 then
        expected, taken = expected + cost, taken + seconds
        say(
          "%d of %d: %s, %s; about %s left",
          i,
          #list,
          cell.column.title,
          cell.name,
          duration(estimate(list, effort) * taken / expected)
        )
      end
    end
  end
end

---@param list Cell[]
---@param effort Effort
---@return string
local function forecast(list, effort)
  local format = "%d sweeps of up to %d trials: about %s on %d cores, less what has been done"
  return format:format(#list, effort.trials, duration(estimate(list, effort)), cores)
end

---@param list Cell[]
---@return table
local function plan(list)
  local effort, names = effort_for(list), {}
  for name in pairs(absent(list)) do
    names[#names + 1] = name
  end
  table.sort(names)
  local fetching = #names > 0 and "; not here yet: " .. table.concat(names, ", ") or ""
  return {
    summary = forecast(list, effort) .. fetching,
    trials = effort.trials,
    seconds = estimate(list, effort),
    absent = names,
  }
end

---@param parts Part[]
---@param list Cell[] Theirs, once they have run
---@param effort Effort
---@return table
local function report(parts, list, effort)
  local format = "Test scores, as mean ± standard deviation over seeds. Vectors: %s. Budget: %d."
  local summary = format:format(grid.vectors:match("[^/]*$"), effort.trials)
  local result = {summary = summary, vectors = grid.vectors, cells = {}, tables = {}}
  for _, cell in ipairs(list) do
    local about =
      {column = cell.column.name, cell = cell.name, substitute = cell.column.substitute}
    result.cells[#result.cells + 1] = cell.outcome and cells.merge(cell.outcome, about)
  end
  for _, part in ipairs(parts) do
    for _, sheet in ipairs(part.sheets()) do
      result.tables[#result.tables + 1] = cells.merge(sheet, {table = part.name})
    end
  end
  return result
end

local parts = chosen_parts()
local list = cells_of(parts)
if options.plan then
  return plan(list)
end

local failure = absent(list).glove and columns.fetch("glove")
if failure then
  error(failure .. "; or give vectors=FILE", 0)
end
for _, cell in ipairs(list) do
  columns.prepare(cell.column)
end
local effort = effort_for(list)
say("%s", forecast(list, effort))
run(list, effort)
return report(parts, list, effort)
