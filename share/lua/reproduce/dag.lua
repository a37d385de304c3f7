-- The DAG-LSTM paper's Tables 1 and 2, and its experiment with the longest n-grams.
local columns = require "reproduce.columns"
local grid = require "reproduce.dyadic_cells"
local merge = require("reproduce.cells").merge
local published = require "reproduce.published"
local sheet = require "reproduce.sheet"
local statistics = require "reproduce.statistics"

local YEARS = {columns.all.tweets, columns.all.tweets14}

-- The paper learns its word vectors, and gives neither their size nor its L2 penalty.
local SPACE = {dim = {10, 50, 100}, l2 = {1e-4, 1e-5, 1e-6} }

---@class Variant
---@field name string As published.paths has it
---@field title string
---@field settings table
---@field cost number
---@field cells Cell[]? By year
---@field against Variant? The one that it is tested against

---@type Variant[]
local VARIANTS = {
  {name = "full", title = "All paths", settings = {}, cost = 3},
  {name = "manual", title = "No automatic paths", settings = {paths = "manual"}, cost = 1.5},
  {name = "bigrams", title = "No trigrams", settings = {ngrams = 2}, cost = 3},
  {name = "unigrams", title = "No bigrams or trigrams", settings = {ngrams = 1}, cost = 2},
  {name = "automatic", title = "No manual paths", settings = {paths = "automatic"}, cost = 3},
  {name = "none", title = "No paths: an LSTM", settings = {paths = "none"}, cost = 1},
  {name = "longest", title = "Longest n-grams only", settings = {longest = true}, cost = 2},
  {
    name = "pretrained",
    title = "Pretrained, all paths",
    settings = {vectors = grid.vectors},
    cost = 5,
  },
  {
    name = "pretrained-none",
    title = "Pretrained, no paths",
    settings = {vectors = grid.vectors, paths = "none"},
    cost = 2,
  },
}
local FULL, PRETRAINED = VARIANTS[1], VARIANTS[8]

-- Both years have the same training and dev data, so one search serves both.
local all = {}
for _, variant in ipairs(VARIANTS) do
  variant.cells, variant.against = {}, variant.settings.vectors and PRETRAINED or FULL
  for year, column in ipairs(YEARS) do
    variant.cells[year] = {
      column = column,
      name = variant.name,
      cost = variant.cost,
      settings = merge({model = "dag-lstm"}, variant.settings),
      parent = variant.against == FULL and FULL.cells[1] or nil,
    }
    all[#all + 1] = variant.cells[year]
  end
end
FULL.cells[1].space = SPACE

---@param it Sheet
---@return boolean whether both years' data is here
local function note_data(it)
  for _, column in ipairs(YEARS) do
    sheet.title_of(it, column)
  end
  return not YEARS[1].missing and not YEARS[2].missing
end

---@return Sheet[]
local function systems()
  local it = sheet.new(
    "DAG-LSTM's Table 1: SemEval F1 of tweets*",
    "system",
    ">2013",
    ">paper",
    ">2014",
    ">paper"
  )
  if not note_data(it) then
    return {it}
  end
  local early, late = FULL.cells[1].outcome, FULL.cells[2].outcome
  sheet.row(
    it,
    "Majority",
    sheet.score(early.seeds[1].test.majority.f1),
    sheet.score(published.majority[1]),
    sheet.score(late.seeds[1].test.majority.f1),
    sheet.score(published.majority[2])
  )
  for _, system in ipairs(published.systems) do
    sheet.row(
      it,
      system.name .. " (quoted)",
      "",
      sheet.score(system.f1[1]),
      "",
      sheet.score(system.f1[2])
    )
  end
  local theirs = published.paths.full
  sheet.row(
    it,
    "dag-lstm",
    sheet.spread(early.f1),
    sheet.score(theirs[1]),
    sheet.spread(late.f1),
    sheet.score(theirs[2])
  )
  for _, score in ipairs {"precision", "recall"} do
    sheet.row(it, "its " .. score, sheet.spread(early[score]), "", sheet.spread(late[score]), "")
  end
  return {it}
end

---@return Sheet[]
local function ablations()
  local it = sheet.new(
    "DAG-LSTM's Table 2: its paths*",
    "paths",
    ">2013",
    ">paper",
    ">p",
    ">2014",
    ">paper",
    ">p"
  )
  for _, variant in ipairs(note_data(it) and VARIANTS or {}) do
    local row = {variant.title}
    for year, cell in ipairs(variant.cells) do
      local ours, full = cell.outcome.f1, variant.against.cells[year].outcome.f1
      row[#row + 1] = sheet.spread(ours)
      row[#row + 1] = sheet.score((published.paths[variant.name] or {})[year])
      row[#row + 1] = ours ~= full
          and sheet.test(statistics.welch(ours, full), ours.mean - full.mean)
        or ""
    end
    sheet.row(it, table.unpack(row))
  end
  sheet.note(
    it,
    "p is of Welch's t-test against all paths. The paper names no pretrained vectors, "
      .. "so only the last two rows start from them."
  )
  return {it}
end

---@type Part[]
return {
  {name = "dag1", cells = FULL.cells, sheets = systems},
  {name = "dag2", cells = all, sheets = ablations},
}
