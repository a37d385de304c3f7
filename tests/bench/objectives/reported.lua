-- The functions on which the search is reported. They were fixed before the sampler was written,
-- and must never guide a change to it: use development.lua for that.
--
-- `regret` is a point's distance above the least value. The classic functions are as Surjanovic and
-- Bingham's Virtual Library of Simulation Experiments gives them, with optima moved off centre and
-- some arguments made whole, logarithmic or categorical.
local abs, cos, exp, log, pi, sin = math.abs, math.cos, math.exp, math.log, math.pi, math.sin

local function range(kind)
  return function(from, to) return { range = kind, from = from, to = to } end
end
local float, int, logarithmic = range("float"), range("int"), range("log")

local function branin(x, y)
  local valley = y - 5.1 / (4 * pi ^ 2) * x ^ 2 + 5 / pi * x - 6
  return valley ^ 2 + 10 * (1 - 1 / (8 * pi)) * cos(x) + 10 - 10 / (8 * pi)
end

local function hartmann(x)
  local height = { 1, 1.2, 3, 3.2 }
  local width = { { 10, 3, 17, 3.5, 1.7, 8 }, { 0.05, 10, 17, 0.1, 8, 14 },
    { 3, 3.5, 1.7, 10, 17, 8 }, { 17, 8, 0.05, 10, 0.1, 14 } }
  local centre = { { 1312, 1696, 5569, 124, 8283, 5886 }, { 2329, 4135, 8307, 3736, 1004, 9991 },
    { 2348, 1451, 3522, 2883, 3047, 6650 }, { 4047, 8828, 8732, 5743, 1091, 381 } }
  local sum = 0
  for i = 1, 4 do
    local distance = 0
    for j = 1, 6 do distance = distance + width[i][j] * (x[j] - centre[i][j] / 1e4) ^ 2 end
    sum = sum + height[i] * exp(-distance)
  end
  return 3.32237 - sum
end

local function rosenbrock(x)
  local sum = 0
  for i = 1, #x - 1 do sum = sum + 100 * (x[i + 1] - x[i] ^ 2) ^ 2 + (x[i] - 1) ^ 2 end
  return sum
end

local function ackley(x)
  local squares, waves = 0, 0
  for _, v in ipairs(x) do squares, waves = squares + v ^ 2, waves + cos(2 * pi * v) end
  return 20 + exp(1) - 20 * exp(-0.2 * (squares / #x) ^ 0.5) - exp(waves / #x)
end

local function levy(x)
  local w = {}
  for i, v in ipairs(x) do w[i] = 1 + (v - 1) / 4 end
  local sum = sin(pi * w[1]) ^ 2 + (w[#w] - 1) ^ 2 * (1 + sin(2 * pi * w[#w]) ^ 2)
  for i = 1, #w - 1 do sum = sum + (w[i] - 1) ^ 2 * (1 + 10 * sin(pi * w[i] + 1) ^ 2) end
  return sum
end

local function styblinski_tang(x)
  local sum = 0
  for _, v in ipairs(x) do sum = sum + (v ^ 4 - 16 * v ^ 2 + 5 * v) / 2 + 39.16616571 end
  return sum
end

local shapes = {
  camel = function(x, y)
    return (4 - 2.1 * x ^ 2 + x ^ 4 / 3) * x ^ 2 + x * y + (4 * y ^ 2 - 4) * y ^ 2 + 1.03162846
  end,
  beale = function(x, y)
    return 0.5 + ((1.5 - x + x * y) ^ 2 + (2.25 - x + x * y ^ 2) ^ 2) / 20
  end,
  banana = function(x, y) return 1 + rosenbrock { x, y } / 100 end,
}

return {
  {
    name = "Branin",
    space = { x = float(-5, 10), y = float(0, 15), shift = { "a", "b", "c" } },
    regret = function(s) return branin(s.x, s.y) + ({ a = 3, b = 0, c = 8 })[s.shift] end,
  },
  {
    name = "Hartmann",
    space = { a = float(0, 1), b = int(0, 20), c = float(0, 1), d = float(0, 1),
      e = logarithmic(1e-4, 1), f = float(0, 1) },
    regret = function(s)
      return hartmann { s.a, s.b / 20, s.c, s.d, 1 + log(s.e, 10) / 4, s.f }
    end,
  },
  {
    name = "Rosenbrock",
    space = { a = float(-2, 2), b = int(-4, 4), c = float(-1, 3), d = logarithmic(0.05, 5) },
    regret = function(s) return rosenbrock { s.a, s.b / 2, s.c + 0.6, s.d } end,
  },
  {
    name = "Ackley",
    space = { a = float(-8, 20), b = float(-22, 6), c = int(-5, 15), d = logarithmic(1e-5, 1),
      e = { "p", "q", "r", "s" } },
    regret = function(s)
      local e = ({ p = 6, q = -3, r = 0, s = 9 })[s.e]
      return ackley { s.a, s.b, s.c, 4 * log(s.d / 3e-4, 10), e }
    end,
  },
  {
    name = "Levy",
    space = { a = float(-10, 6), b = float(-4, 10), c = int(-10, 5), d = int(-3, 10),
      e = { -7, -3, 1, 5, 9, 13 } },
    regret = function(s) return levy { s.a, s.b, s.c, s.d, s.e } end,
  },
  {
    name = "Styblinski-Tang",
    space = { a = float(-5, 5), b = float(-5, 5), c = logarithmic(1e-5, 1e5),
      flip = { true, false } },
    regret = function(s)
      return styblinski_tang { s.a, s.flip and -s.b or s.b, log(s.c, 10) } + (s.flip and 0 or 5)
    end,
  },
  {
    name = "Three shapes",
    space = { shape = { "banana", "beale", "camel" }, x = float(-2, 2), y = float(-2, 2),
      n = int(1, 8) },
    regret = function(s) return shapes[s.shape](s.x, s.y) + 0.15 * abs(s.n - 6) end,
  },
  {
    name = "Noisy training",
    noise = 0.5,
    space = { optimizer = { "adagrad", "adam", "sgd" }, rate = logarithmic(1e-5, 1),
      decay = logarithmic(1e-7, 1e-1), dropout = float(0, 0.8), layers = int(1, 6),
      batch = { 16, 32, 64, 128 } },
    regret = function(s)
      local best = ({ adagrad = -1.7, adam = -3.1, sgd = -0.9 })[s.optimizer]
      local off = log(s.rate, 10) - best - 0.15 * log(s.batch / 32, 2)
      local slow_or_wild = off < 0 and 20 * (1 - exp(-off ^ 2 / 2)) or math.min(35, 14 * off ^ 2)
      local decay = math.max(0, log(s.decay, 10) + 4)
      return slow_or_wild + ({ adagrad = 0.8, adam = 0, sgd = 1.5 })[s.optimizer]
        + 14 * (s.dropout - 0.55 + 0.1 * decay) ^ 2 + 0.6 * decay ^ 2
        + 1.5 * log(s.layers / 2) ^ 2 + 0.3 * abs(log(s.batch / 32, 2))
    end,
  },
}
