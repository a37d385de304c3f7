-- Means over seeds, and t-tests between them.
local statistics = {}

---@class Spread
---@field mean number
---@field sd number The sample's standard deviation; 0 for one value
---@field values number[]

---@param values number[] At least one
---@return Spread
function statistics.spread(values)
  local sum, squares = 0, 0
  for _, value in ipairs(values) do
    sum = sum + value
  end
  local mean = sum / #values
  for _, value in ipairs(values) do
    squares = squares + (value - mean) ^ 2
  end
  return {mean = mean, sd = math.sqrt(squares / math.max(#values - 1, 1)), values = values}
end

---The two-sided p of Student's t. With t = √ν tan θ, the density goes as cos^(ν-1) θ.
---@param difference number
---@param variance number Of the difference
---@param freedom number ν
---@return number
local function tail(difference, variance, freedom)
  if variance == 0 then
    return difference == 0 and 1 or 0
  end
  ---@param from number
  ---@return number
  local function area(from)
    local steps, sum = 2000, 0
    local step = (math.pi / 2 - from) / steps
    for i = 1, steps do
      sum = sum + math.cos(from + (i - 0.5) * step) ^ (freedom - 1) * step
    end
    return sum
  end
  return area(math.atan(math.abs(difference) / math.sqrt(variance * freedom))) / area(0)
end

---Welch's test that two means are equal. Each needs two values or more.
---@param a Spread
---@param b Spread
---@return number p
function statistics.welch(a, b)
  local of_a, of_b = a.sd ^ 2 / #a.values, b.sd ^ 2 / #b.values
  local freedom = (of_a + of_b) ^ 2 / (of_a ^ 2 / (#a.values - 1) + of_b ^ 2 / (#b.values - 1))
  return tail(a.mean - b.mean, of_a + of_b, freedom)
end

---The paired test that differences, two or more, are 0 on average.
---@param differences number[]
---@return number p
function statistics.paired(differences)
  local spread = statistics.spread(differences)
  return tail(spread.mean, spread.sd ^ 2 / #differences, #differences - 1)
end

return statistics
