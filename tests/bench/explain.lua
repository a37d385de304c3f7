-- Prints one line of JSON: the median milliseconds of `explain`, by run, length of text and method.
-- usage: dymem run explain.lua RUN...

local filler = " the soup was good and we liked the wine but it came late and cold ."
local short = "Nice [place] but the [burgers] were awful and we waited an hour for it, never again!"
local texts = { short, "The [staff] was rude" .. filler:rep(31) }
local methods = { "attention", "leave-one-out", "integrated-gradients" }

---@param run string
---@param text string
---@param method string
---@return number
local function median_ms(run, text, method)
  local times = {}
  for i = 1, #text > #short and 5 or 41 do
    local start = dymem.clock()
    dymem.explain { run, text, method = method, parts = true }
    times[i] = 1e3 * (dymem.clock() - start)
  end
  table.sort(times)
  return times[#times // 2 + 1]
end

local rows = {}
for _, run in ipairs(arg) do
  local cells = {}
  for _, text in ipairs(texts) do
    for _, method in ipairs(methods) do
      cells[#cells + 1] = ('"%.2f"'):format(median_ms(run, text, method))
    end
  end
  rows[#rows + 1] = ("[%s]"):format(table.concat(cells, ","))
end
print(("[%s]"):format(table.concat(rows, ",")))
