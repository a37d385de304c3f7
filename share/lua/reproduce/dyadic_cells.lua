-- The cells of the DyMemNN paper, with the ranges of its section 5.4.
local columns = require "reproduce.columns"
local merge = require("reproduce.cells").merge

local grid = {}

grid.models = {"nbow", "lstm", "td-lstm", "at-lstm", "atae-lstm", "memnn", "tensor", "holo"}

-- Seconds of one core for a run on Restaurants' terms, measured on the benchmarks' machine.
local COSTS = {
  nbow = 0.5,
  lstm = 14,
  ["td-lstm"] = 22,
  ["at-lstm"] = 17,
  ["atae-lstm"] = 19,
  memnn = 1.4,
  tensor = 3.2,
  holo = 1.4,
}

local COMMON = {lr = {1e-2, 1e-3, 1e-4}, l2 = {1e-4, 1e-5, 1e-6}, freeze = {false, true} }
local MEMORY = merge(COMMON, {hops = {1, 2, 3, 4}, hop_transform = {false, true} })
grid.slices = {2, 4, 6, 8, 10}
local SPACES = {
  memnn = MEMORY,
  holo = MEMORY,
  tensor = merge(MEMORY, {slices = grid.slices, tau = {0.01, 0.1, 0.2} }),
}

-- A costly cell has few trials, which go to the preset and then to the choices that matter most.
local FIRST = {{}, {freeze = true}, {lr = 1e-2} }

---@type table<string, Cell>
local made = {}

---@type string The vectors of every cell; set it before asking for any
grid.vectors = "glove"

---@param column string
---@param name string
---@param cell table Its cost is as on Restaurants
---@return Cell
local function once(column, name, cell)
  local key, of = column .. " " .. name, columns.all[column]
  made[key] = made[key]
    or merge(
      cell,
      {
        column = of,
        name = name,
        cost = cell.cost * of.size,
        settings = merge(cell.settings, {vectors = grid.vectors}),
      }
    )
  return made[key]
end

---A model, tuned. Table 7 looks into the memory networks of Restaurants' terms.
---@param column string
---@param model string
---@return Cell
function grid.tuned(column, model)
  return once(
    column,
    model,
    {
      settings = {model = model},
      space = SPACES[model] or COMMON,
      first = FIRST,
      cost = COSTS[model],
      keep = column == "restaurants3" and SPACES[model] ~= nil,
    }
  )
end

---The tuned Holo with one operator.
---@param column string
---@param operator string
---@return Cell
function grid.operator(column, operator)
  return once(
    column,
    operator,
    {
      settings = {model = "holo", holo = operator},
      parent = grid.tuned(column, "holo"),
      cost = COSTS.holo,
    }
  )
end

---The tuned Tensor with four hops, and so many slices.
---@param column string
---@param slices integer
---@return Cell
function grid.sliced(column, slices)
  return once(
    column,
    "slices" .. slices,
    {
      settings = {model = "tensor", hops = 4, slices = slices},
      parent = grid.tuned(column, "tensor"),
      cost = COSTS.holo + (COSTS.tensor - COSTS.holo) * slices / 4,
    }
  )
end

---A few epochs of a model as section 5.5.4 has it. With frozen vectors, its parameters are those
---that the paper counts.
---@param model string
---@param freeze boolean
---@return Cell
function grid.timed(model, freeze)
  local settings = {model = model, freeze = freeze, epochs = freeze and 1 or 5, patience = 0}
  settings.hop_transform = SPACES[model] ~= nil or nil
  return once(
    model == "td-lstm" and "restaurants3" or "reviews3",
    model .. (freeze and "-size" or "-time"),
    {settings = settings, timed = true, cost = COSTS[model] * settings.epochs / 10}
  )
end

return grid
