-- A cell is one model on one column of a table: a sweep within the paper's ranges, whose winner
-- then trains on fresh seeds. Sweeps resume by name, which is all that `reproduce` needs to resume.
local statistics = require "reproduce.statistics"

local cells = {}

---@class Cell
---@field column Column
---@field name string Unique in its column
---@field settings table Beside the column's
---@field cost number Of one run, in seconds of one core
---@field space table? What to search
---@field first table[]? The points to try first
---@field parent Cell? A cell whose winning settings this one starts from, and does not search
---@field keep boolean? Whether its models stay in the workspace
---@field timed boolean? Whether it is there to be timed, and so runs once and alone
---@field outcome Outcome? Once it has run

---@class Outcome
---@field sweep string
---@field trials integer
---@field settings table Those that won
---@field f1 Spread On test, as are the next two
---@field precision Spread
---@field recall Spread
---@field dev Spread
---@field seeds table[] As the sweep gives them

---@class Effort
---@field trials integer The most for a cell
---@field seeds integer? For every cell; by default a costly one has fewer

-- A cell whose runs cost more than this gets proportionally fewer trials.
local CHEAP = 2.4

-- The share of a run's cost that a trial takes, when there are enough of them to be pruned.
local PRUNED, ENOUGH = 0.6, 8

-- Sweeps run in turn, and few have work for more cores than this.
cells.MOST_CORES = 6

cells.MOST_TRIALS = 1000

---@param cell Cell
---@param effort Effort
---@return integer trials 0 if there is no choice to make
local function trials_of(cell, effort)
  local points = 1
  for _, values in pairs(cell.space or {}) do
    points = points * #values
  end
  local trials = math.min(effort.trials, points, math.floor(effort.trials * CHEAP / cell.cost))
  return trials > 1 and trials or 0
end

---@param cell Cell
---@param effort Effort
---@return integer
local function seeds_of(cell, effort)
  return cell.timed and 1 or effort.seeds or cell.cost <= 8 and 5 or cell.cost <= 60 and 3 or 2
end

---@param cell Cell
---@param effort Effort
---@return number seconds Of one core
function cells.cost(cell, effort)
  local trials = trials_of(cell, effort)
  return cell.cost * (trials * (trials >= ENOUGH and PRUNED or 1) + seeds_of(cell, effort))
end

---@param ... table?
---@return table
function cells.merge(...)
  local merged = {}
  for i = 1, select("#", ...) do
    for key, value in pairs(select(i, ...) or {}) do
      merged[key] = value
    end
  end
  return merged
end

---@param value any
---@return string
local function spell(value)
  if type(value) ~= "table" then
    return tostring(value)
  end
  local parts = {}
  for key, part in pairs(value) do
    parts[#parts + 1] = key .. "=" .. spell(part)
  end
  table.sort(parts)
  return "{" .. table.concat(parts, ",") .. "}"
end

---Other vectors, data or seeds make another sweep, so its name ends in their FNV-1a hash.
---@param definition table
---@return string
local function fingerprint(definition)
  local hash = 0x811c9dc5
  for byte in spell(definition):gmatch(".") do
    hash = (hash ~ byte:byte()) * 0x01000193 & 0xffffffff
  end
  return ("%06x"):format(hash >> 8)
end

---@param seeds table[]
---@param part string
---@param score string
---@return Spread
local function over(seeds, part, score)
  local values = {}
  for i, seed in ipairs(seeds) do
    values[i] = seed[part][score]
  end
  return statistics.spread(values)
end

---Its column must have been prepared, and its parent run.
---@param cell Cell
---@param effort Effort
function cells.run(cell, effort)
  local inherited = cell.parent and cell.parent.outcome.settings
  local trials = trials_of(cell, effort)
  local sweep = {
    base = cells.merge({preset = "paper"}, cell.column.settings, inherited, cell.settings),
    space = trials > 0 and cell.space or nil,
    first = trials > 0 and cell.first or nil,
    finalists = 1,
    final_seeds = seeds_of(cell, effort),
    keep = cell.keep and "seeds" or 0,
  }
  sweep.name = ("paper-%s-%s-%s"):format(cell.column.name, cell.name, fingerprint(sweep))
  sweep.trials = trials > 0 and trials or nil
  local result = dymem.sweep(sweep)
  local best = result.best or error(("%s was %s"):format(sweep.name, result.state), 0)
  cell.outcome = {
    sweep = sweep.name,
    trials = trials > 0 and #result.trials or 0,
    settings = cells.merge(inherited, best.settings),
    f1 = over(best.seeds, "test", "f1"),
    precision = over(best.seeds, "test", "precision"),
    recall = over(best.seeds, "test", "recall"),
    dev = over(best.seeds, "dev", "f1"),
    seeds = best.seeds,
  }
end

return cells
