-- Says which word a run attends to most, in its last hop, for each term of a sentence.
--
--   dymem run share/lua/focus.lua RUN "Nice [place] but the [burgers] were awful!"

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

for _, each in ipairs(dymem.explain(run, text)) do
  local weights = assert(each.attention[#each.attention], run .. " has no attention")
  local word = heaviest(weights)
  print(("%s is %s: %s (%.2f)"):format(each.aspect, each.label, each.words[word], weights[word]))
end
