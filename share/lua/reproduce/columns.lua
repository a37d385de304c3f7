-- The data behind each column of the papers' tables, and how to get it.
local merge = require("reproduce.cells").merge
local substitutes = require "reproduce.substitutes"

local columns = {}

---@class Column
---@field name string
---@field title string
---@field size number Its cost, beside that of Restaurants' terms
---@field needs string[] Names in the catalogue
---@field substitute string? What stands in for the paper's data
---@field supply string? What to do if its data is not here
---@field given table? Its settings that need no building
---@field build (fun(): table)? Its other settings
---@field settings table? All of them, once it is prepared
---@field missing string? Why it cannot be

---@param make fun(): Parts
---@return fun(): table
local function paths_of(make)
  local paths
  return function()
    if not paths then
      local parts = make()
      paths = {train = parts.train:path(), dev = parts.dev:path(), test = parts.test:path()}
    end
    return paths
  end
end

---@type table<string, Column>
columns.all = {}

---@param column Column
local function add(column) columns.all[column.name] = column end

---Adds a column of three labels, and its twin of two.
---@param column Column
local function add_both(column)
  add(merge(column, {name = column.name .. 3, title = column.title .. ", 3-way"}))
  add(
    merge(
      column,
      {
        name = column.name .. 2,
        title = column.title .. ", binary",
        size = column.size * 0.8,
        given = merge(column.given, {labels = "positive,negative"}),
      }
    )
  )
end

add_both {
  name = "laptops",
  title = "Laptops (term)",
  size = 0.65,
  needs = {"laptops"},
  given = {data = "laptops"},
}
add_both {
  name = "restaurants",
  title = "Restaurants (term)",
  size = 1,
  needs = {"restaurants"},
  given = {data = "restaurants"},
}
add_both {
  name = "categories",
  title = "Restaurants (category)",
  size = 0.85,
  needs = {"restaurants"},
  given = {data = "restaurants", task = "category"},
}
add_both {
  name = "reviews",
  title = "Reviews",
  size = 0.95,
  needs = {"restaurants", "laptops", "restaurants15", "laptops15"},
  build = paths_of(substitutes.reviews),
  substitute = "SemEval 2014 and 2015, on the aspects that both name",
}
add {
  name = "stance2",
  title = "Tweets",
  size = 0.8,
  needs = {"stance"},
  build = paths_of(substitutes.stance),
  substitute = "SemEval-2016's tweets, with the stances balanced",
}
add {
  name = "debates2",
  title = "Debates",
  size = 10,
  needs = {"debates"},
  build = paths_of(substitutes.debates),
  given = {batch = 200, length_cap = 100},
  substitute = "the tables supplied as debates",
  supply = "Make train, dev and test tables, with the columns text, topic and stance, "
    .. "from the Internet Argument Corpus",
}

for name, year in pairs {tweets = 2013, tweets14 = 2014} do
  local parts = paths_of(function() return substitutes.tweets(name) end)
  add {
    name = name,
    title = "SemEval-" .. year,
    size = 1,
    needs = {"tweets", name, "nrc-hashtag", "mpqa", "sentiment140", "emotions"},
    substitute = "trigrams from Sentiment140 and the Hashtag Emotion Corpus",
    build = function()
      return merge(parts(), {lexicons = "nrc-hashtag,mpqa," .. substitutes.trigrams()})
    end,
  }
end

---@type table<string, string|false> What went wrong with each download that has been tried
local failures = {}

---@param name string In the catalogue
---@return boolean
local function is_here(name)
  for _, entry in ipairs(dymem.fetch()) do
    if entry.name == name then
      return entry.here
    end
  end
  return false
end

---Fetches a name in the catalogue, unless it is here.
---@param name string
---@return string? failure Which says what to supply instead
function columns.fetch(name)
  if failures[name] == nil and not is_here(name) then
    local fetched, failure = pcall(dymem.fetch, name)
    failures[name] = not fetched and (failure:gsub("^[^%s]*:%d+: ", ""))
  end
  return failures[name] or nil
end

---Gives a column its settings, or else the reason why it is missing.
---@param column Column
function columns.prepare(column)
  for _, name in ipairs(column.needs) do
    column.missing = column.missing or columns.fetch(name)
  end
  if not column.missing and not column.settings then
    column.settings = merge(column.given, column.build and column.build())
  end
end

return columns
