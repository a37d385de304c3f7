-- Says which word a run attends to most, in its last hop, for each term of a sentence.
--
--   dymem run share/lua/focus.lua RUN "Nice [place] but the [burgers] were awful!"

---@class Explanation One element of what `dymem explain --json` prints.
---@field aspect string
---@field label string
---@field words string[]
---@field attention number[][] A weight for each word, for each hop.

---@param weights number[]
---@return integer index
local function heaviest(weights)
  local best = 1
  for index, weight in ipairs(weights) do
    best = weight > weights[best] and index or best
  end
  return best
end

local run, text = ...
assert(run and text, "give a run's name and a sentence")

---@type Explanation[]
local explanations = dymem.explain(run, text)
for _, each in ipairs(explanations) do
  local weights = assert(each.attention[#each.attention], run .. " has no attention")
  local word = heaviest(weights)
  print(("%s is %s: %s (%.2f)"):format(each.aspect, each.label, each.words[word], weights[word]))
end
