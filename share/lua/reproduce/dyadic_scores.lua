-- The DyMemNN paper's Tables 2 to 5: every model on every data set.
local columns = require "reproduce.columns"
local grid = require "reproduce.dyadic_cells"
local published = require "reproduce.published"
local sheet = require "reproduce.sheet"
local statistics = require "reproduce.statistics"

local TABLES = {
  ["2"] = {"laptops3", "restaurants3", "laptops2", "restaurants2"},
  ["3"] = {"categories3", "reviews3", "categories2", "reviews2"},
  ["4"] = {"stance2", "debates2"},
}

local ALL = {}
for _, name in ipairs {"2", "3", "4"} do
  table.move(TABLES[name], 1, #TABLES[name], #ALL + 1, ALL)
end

---@param names string[] Of columns
---@return Cell[]
local function cells_of(names)
  local cells = {}
  for _, column in ipairs(names) do
    for _, model in ipairs(grid.models) do
      cells[#cells + 1] = published.scores[column][model] and grid.tuned(column, model)
    end
  end
  return cells
end

---@param name string The table's
---@param column string
---@return Sheet
local function scores_sheet(name, column)
  local it = sheet.new(
    "",
    "model",
    ">F1",
    ">paper",
    ">p",
    ">precision",
    ">paper",
    ">recall",
    ">paper",
    ">runs"
  )
  it.title = ("Table %s: %s"):format(name, sheet.title_of(it, columns.all[column]))
  local memnn = grid.tuned(column, "memnn").outcome
  for _, cell in ipairs(memnn and cells_of {column} or {}) do
    local ours, theirs = cell.outcome, published.scores[column][cell.name]
    local test = ours ~= memnn
      and sheet.test(statistics.welch(ours.f1, memnn.f1), ours.f1.mean - memnn.f1.mean)
    sheet.row(
      it,
      cell.name,
      sheet.spread(ours.f1),
      sheet.score(theirs[1]),
      test or "",
      sheet.spread(ours.precision),
      sheet.score(theirs[2]),
      sheet.spread(ours.recall),
      sheet.score(theirs[3]),
      ("%d+%d"):format(ours.trials, #ours.seeds)
    )
  end
  return it
end

---@return Sheet
local function overall_sheet()
  local it = sheet.new(
    "Table 5: mean F1 over the data sets",
    "model",
    ">F1",
    ">paper",
    ">its tables",
    ">over memnn",
    ">p",
    ">ahead on"
  )
  for _, model in ipairs(grid.models) do
    local ours, theirs, leads, wins = {}, {}, {}, 0
    for _, column in ipairs(ALL) do
      sheet.title_of(it, columns.all[column])
      local outcome = published.scores[column][model] and grid.tuned(column, model).outcome
      if outcome then
        ours[#ours + 1], theirs[#theirs + 1] = outcome.f1.mean, published.scores[column][model][1]
        leads[#leads + 1] = outcome.f1.mean - grid.tuned(column, "memnn").outcome.f1.mean
        wins = wins + (leads[#leads] > 0 and 1 or 0)
      end
    end
    if #ours > 0 then
      local lead, compared = statistics.spread(leads).mean, model ~= "memnn" and #ours > 1
      sheet.row(
        it,
        model,
        sheet.score(statistics.spread(ours).mean),
        sheet.score(published.overall[model].f1),
        sheet.score(statistics.spread(theirs).mean),
        compared and ("%+.1f"):format(lead) or "",
        compared and sheet.test(statistics.paired(leads), lead) or "",
        compared and wins .. " of " .. #ours or ""
      )
    end
  end
  sheet.note(
    it,
    '"Its tables" is the mean of the paper\'s Tables 2 to 4 over the same data sets. '
      .. "Here p is of a t-test paired by data set."
  )
  return it
end

---@type Part[]
local parts = {}
for _, name in ipairs {"2", "3", "4"} do
  parts[#parts + 1] = {
    name = name,
    cells = cells_of(TABLES[name]),
    sheets = function()
      local sheets = {}
      for i, column in ipairs(TABLES[name]) do
        sheets[i] = scores_sheet(name, column)
      end
      sheet.note(
        sheets[#sheets],
        "p is of Welch's t-test against memnn, with an arrow below 0.05. "
          .. "Runs are the search's trials + the winner's fresh seeds."
      )
      return sheets
    end,
  }
end
parts[#parts + 1] =
  {name = "5", cells = cells_of(ALL), sheets = function() return {overall_sheet()} end}
return parts
