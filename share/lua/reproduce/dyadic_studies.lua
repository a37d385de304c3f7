-- The DyMemNN paper's studies: its operators, attention, slices and costs.
local columns = require "reproduce.columns"
local grid = require "reproduce.dyadic_cells"
local published = require "reproduce.published"
local sheet = require "reproduce.sheet"
local statistics = require "reproduce.statistics"

---@generic A, B
---@param firsts A[]
---@param seconds B[]
---@param cell_of fun(first: A, second: B): Cell
---@return Cell[]
local function cross(firsts, seconds, cell_of)
  local cells = {}
  for _, first in ipairs(firsts) do
    for _, second in ipairs(seconds) do
      cells[#cells + 1] = cell_of(first, second)
    end
  end
  return cells
end

local ABLATED = {"laptops3", "restaurants3", "categories3", "reviews3", "stance2", "debates2"}

---@return Sheet[]
local function operators()
  local it = sheet.new(
    "Table 6: Holo's F1 with one operator, and with both",
    "data",
    ">correlation",
    ">paper",
    ">convolution",
    ">paper",
    ">both",
    ">paper"
  )
  for _, column in ipairs(ABLATED) do
    local title, both = sheet.title_of(it, columns.all[column]), grid.tuned(column, "holo").outcome
    local theirs = published.operators[column]
    if both then
      sheet.row(
        it,
        (title:gsub(", 3%-way", "")),
        sheet.spread(grid.operator(column, "correlation").outcome.f1),
        sheet.score(theirs.correlation),
        sheet.spread(grid.operator(column, "convolution").outcome.f1),
        sheet.score(theirs.convolution),
        sheet.spread(both.f1),
        sheet.score(published.scores[column].holo[1])
      )
    end
  end
  return {it}
end

local MEMORY_NETWORKS = {"memnn", "tensor", "holo"}
local SENTENCE, GOLD = "Nice [place] but the [burgers] were awful!", {"positive", "negative"}

---@param answers table[] One aspect's, from each seed
---@param word integer
---@return string
local function attention_on(answers, word)
  local weights = {}
  for i, answer in ipairs(answers) do
    weights[i] = 0
    for _, hop in ipairs(answer.attention) do
      weights[i] = weights[i] + 100 * hop[word] / #answer.attention
    end
  end
  local spread = statistics.spread(weights)
  return ("%.0f±%.0f"):format(spread.mean, spread.sd)
end

---@return Sheet[]
local function attention()
  local it = sheet.new("Table 7: attention in percent, over hops and seeds", "model", "aspect")
  sheet.title_of(it, columns.all.restaurants3)
  for _, model in ipairs(columns.all.restaurants3.missing and {} or MEMORY_NETWORKS) do
    local seeds, answers, right, both =
      grid.tuned("restaurants3", model).outcome.seeds, {{}, {}}, {0, 0}, 0
    for i, seed in ipairs(seeds) do
      local rows = dymem.explain(seed.run, SENTENCE)
      for aspect, row in ipairs(rows) do
        answers[aspect][i] = row
        right[aspect] = right[aspect] + (row.label == GOLD[aspect] and 1 or 0)
      end
      both = both + (rows[1].label == GOLD[1] and rows[2].label == GOLD[2] and 1 or 0)
    end
    for aspect, of in ipairs(answers) do
      local row = {model, of[1].aspect}
      for word, text in ipairs(of[1].words) do
        it.headings[2 + word], row[2 + word] = ">" .. text, attention_on(of, word)
      end
      it.headings[#row + 1], row[#row + 1] = ">right", right[aspect] .. "/" .. #seeds
      sheet.row(it, table.unpack(row))
    end
    sheet.note(it, "%s labels both aspects rightly with %d of %d seeds.", model, both, #seeds)
  end
  return {it}
end

local SLICED = {"categories3", "reviews3", "stance2", "debates2"}

---@return Sheet[]
local function slices()
  local it = sheet.new("Figure 4: Tensor's F1 by its slices, with 4 hops", "data")
  it.chart = {across = "slices", series = {}}
  for _, column in ipairs(SLICED) do
    local row, points = {(sheet.title_of(it, columns.all[column]):gsub(", 3%-way", ""))}, {}
    for i, count in ipairs(columns.all[column].missing and {} or grid.slices) do
      local f1 = grid.sliced(column, count).outcome.f1
      it.headings[1 + i], row[1 + i], points[i] = ">" .. count, sheet.spread(f1), {count, f1.mean}
    end
    if #points > 0 then
      sheet.row(it, table.unpack(row))
      table.insert(it.chart.series, {name = row[1], points = points})
    end
  end
  return {it}
end

---@return Sheet[]
local function costs()
  local it = sheet.new(
    "Section 5.5.4: parameters, and seconds an epoch on Reviews",
    "model",
    ">parameters",
    ">paper",
    ">seconds",
    ">paper",
    ">× memnn",
    ">paper"
  )
  sheet.title_of(it, columns.all.reviews3)
  local memnn = grid.timed("memnn", false).outcome
  for _, model in ipairs(memnn and grid.models or {}) do
    local theirs = published.overall[model]
    local seconds = grid.timed(model, false).outcome.seeds[1].epoch_s
    sheet.row(
      it,
      model,
      ("%.0fK"):format(grid.timed(model, true).outcome.seeds[1].parameters / 1000),
      theirs.parameters,
      ("%.3f"):format(seconds),
      tostring(theirs.seconds or ""),
      sheet.score(seconds / memnn.seeds[1].epoch_s),
      sheet.score(theirs.seconds and theirs.seconds / published.overall.memnn.seconds)
    )
  end
  sheet.note(it, "Memory networks have 4 hops and the matrix H, and tensor has 4 slices.")
  sheet.note(it, "Word vectors are not counted. The paper's seconds are a GTX 1070's.")
  sheet.note(it, "td-lstm needs terms, so its row is from Restaurants.")
  return {it}
end

---@type Part[]
return {
  {
    name = "6",
    cells = cross(ABLATED, {"correlation", "convolution"}, grid.operator),
    sheets = operators,
  },
  {name = "7", cells = cross({"restaurants3"}, MEMORY_NETWORKS, grid.tuned), sheets = attention},
  {name = "figure4", cells = cross(SLICED, grid.slices, grid.sliced), sheets = slices},
  {name = "costs", cells = cross(grid.models, {false, true}, grid.timed), sheets = costs},
}
