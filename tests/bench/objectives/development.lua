-- The functions on which the sampler is tuned, in the form of reported.lua.
local abs, cos, exp, floor, log = math.abs, math.cos, math.exp, math.floor, math.log
local max, min, pi, sin = math.max, math.min, math.pi, math.sin

local function range(kind)
  return function(from, to) return { range = kind, from = from, to = to } end
end
local float, int, logarithmic = range("float"), range("int"), range("log")
local unit = float(0, 1)

local function bump(height, width, ...)
  local squares = 0
  for _, v in ipairs { ... } do squares = squares + v ^ 2 end
  return height * exp(-squares / width ^ 2)
end

local function network(s)
  local off = log(s.rate / ({ a = 2e-3, b = 5e-4, c = 1e-2, d = 1e-3 })[s.kind], 10)
  return 12 * (1 - exp(-off ^ 2 * (off > 0 and 1.5 or 0.5)))
    + ({ a = 1, b = 0, c = 2.5, d = 4 })[s.kind] + 10 * (s.drop - 0.2 - 0.04 * s.depth) ^ 2
    + 3 / s.depth - 3 / 8 + 2 * max(0, log(s.l2, 10) + 3.5) ^ 2 + (s.frozen and 1.2 or 0)
end
local network_space = { kind = { "a", "b", "c", "d" }, rate = logarithmic(1e-5, 0.1),
  drop = float(0, 0.9), depth = int(1, 8), l2 = logarithmic(1e-8, 1e-2), frozen = { true, false },
  idle = unit }

return {
  {
    name = "Goldstein-Price",
    space = { x = float(-2, 2), y = float(-2, 2) },
    regret = function(s)
      local x, y = s.x, s.y
      return (1 + (x + y + 1) ^ 2 * (19 - 14 * x + 3 * x ^ 2 - 14 * y + 6 * x * y + 3 * y ^ 2))
        * (30 + (2 * x - 3 * y) ^ 2 * (18 - 32 * x + 12 * x ^ 2 + 48 * y - 36 * x * y + 27 * y ^ 2))
        - 3
    end,
  },
  {
    name = "Tilted bowl",
    space = { a = unit, b = unit, c = logarithmic(1e-3, 10), d = int(0, 12), e = unit, f = unit },
    regret = function(s)
      local a, b, c, d = s.a - 0.83, s.b - 0.21, log(s.c / 0.02) / 9, (s.d - 9) / 12
      return 30 * (a + b - c) ^ 2 + 10 * (a - b + d) ^ 2 + 3 * (c + d) ^ 2 + (a - d) ^ 2
        + 5 * (s.e - 0.3 + b) ^ 2 + (s.f - 0.95) ^ 2
    end,
  },
  {
    name = "Rastrigin",
    space = { a = float(-3, 7), b = float(-6, 2), c = int(-2, 8) },
    regret = function(s)
      return s.a ^ 2 + s.b ^ 2 + s.c ^ 2 + 20 - 10 * cos(2 * pi * s.a) - 10 * cos(2 * pi * s.b)
    end,
  },
  {
    name = "Ripples",
    space = { a = unit, b = unit, c = unit, d = unit, k = { "x", "y", "z" } },
    regret = function(s)
      local sum = ({ x = 0.3, y = 0.6, z = 0 })[s.k]
      for _, v in ipairs { s.a - 0.3, s.b - 0.72, s.c - 0.15, s.d - 0.6 } do
        sum = sum + 4 * v ^ 2 + 0.3 * sin(13 * v) ^ 2
      end
      return sum
    end,
  },
  {
    name = "Terraces",
    space = { a = float(-10, 4), b = float(-3, 12), c = logarithmic(1e-4, 1), d = int(0, 30) },
    regret = function(s)
      return floor(abs(s.a) * 2) + floor(abs(s.b + s.a / 2)) + floor(3 * abs(log(s.c / 0.2)))
        + abs(s.d - 7) // 2 + 0.1 * abs(s.b)
    end,
  },
  {
    name = "Three hills",
    space = { a = unit, b = unit, c = unit, d = int(0, 10) },
    regret = function(s)
      return 3 - max(bump(3, 0.35, s.a - 0.8, s.b - 0.25, s.c - 0.7, s.d / 20 - 0.1),
        bump(2.2, 0.5, s.a - 0.2, s.b - 0.6, s.c - 0.3, s.d / 20 - 0.4),
        bump(1.5, 0.4, s.a - 0.7, s.b - 0.9, s.c - 0.1))
    end,
  },
  {
    name = "Switch",
    space = { k = { "a", "b", "c", "d" }, x = unit, y = unit, z = logarithmic(1, 1000) },
    regret = function(s)
      local at = ({ a = { 0.2, 0.3, 0.4 }, b = { 0.85, 0.7, 0 }, c = { 0.5, 0.1, 0.25 },
        d = { 0.3, 0.9, 0.8 } })[s.k]
      return at[3] + 4 * (s.x - at[1]) ^ 2 + 3 * abs(s.y - at[2]) ^ 1.5 + log(s.z / 200) ^ 2 / 20
    end,
  },
  {
    name = "Many choices",
    space = { a = { "p", "q", "r", "s", "t" }, b = { "p", "q", "r", "s" }, c = { "p", "q", "r" },
      d = { true, false }, e = { "p", "q", "r", "s" }, x = unit, n = int(1, 10) },
    regret = function(s)
      local cost = { p = 0.7, q = 0, r = 1.1, s = 0.3, t = 1.6 }
      return cost[s.a] + 2 * cost[s.b] + cost[s.c] / 2 + cost[s.e] * (s.d and 0.5 or 1.5)
        + (s.d and 0.4 or 0) + 3 * (s.x - 0.25 - cost[s.a] / 3) ^ 2 + abs(s.n - 8) / 10
    end,
  },
  {
    name = "Funnel",
    space = { a = unit, b = unit, c = int(0, 25), d = unit, e = unit, k = { "u", "v", "w" } },
    regret = function(s)
      local r = ((s.a - 0.7) ^ 2 + (s.b - 0.12) ^ 2 + (s.c / 25 - 0.8) ^ 2 + (s.d - 0.35) ^ 2
        + (s.e - 0.6) ^ 2 + ({ u = 0.05, v = 0, w = 0.15 })[s.k]) ^ 0.5
      return 1 - exp(-3 * r) + 0.03 * (1 - cos(60 * s.a - 42) * cos(50 * s.d - 17.5))
    end,
  },
  {
    name = "Ten, three matter",
    space = { a = unit, b = unit, c = unit, d = unit, e = unit, f = unit, g = int(1, 9),
      h = { "x", "y", "z" }, i = logarithmic(1e-6, 1), j = unit },
    regret = function(s)
      return 5 * abs(s.c - 0.77) ^ 1.3 + log(s.i / 1e-2) ^ 2 / 15 + (s.g - 3) ^ 2 / 12
        + 0.05 * (s.a + 1 - s.e)
    end,
  },
  {
    name = "Dixon-Price",
    space = { a = float(-4, 6), b = float(-6, 4), c = float(-3, 7), d = float(-5, 5) },
    regret = function(s)
      return (s.a - 1) ^ 2 + 2 * (2 * s.b ^ 2 - s.a) ^ 2 + 3 * (2 * s.c ^ 2 - s.b) ^ 2
        + 4 * (2 * s.d ^ 2 - s.c) ^ 2
    end,
  },
  {
    name = "Two wells each",
    space = { a = unit, b = unit, c = unit, d = int(0, 20) },
    regret = function(s)
      local sum = 0
      for _, v in ipairs { s.a, 1 - s.b, s.c, s.d / 20 } do
        sum = sum + min(40 * (v - 0.75) ^ 2, 0.5 + 25 * (v - 0.28) ^ 2)
      end
      return sum
    end,
  },
  { name = "Network", noise = 0.3, space = network_space, regret = network },
  { name = "Network, noisier", noise = 1, space = network_space, regret = network },
  {
    name = "Noisy cliff",
    noise = 0.7,
    space = { rate = logarithmic(1e-4, 1), width = int(8, 200), drop = unit, k = { "a", "b" } },
    regret = function(s)
      local off = log(s.rate / 0.03, 10)
      return off > 0.3 and 40 or 4 * off ^ 2 + log(s.width / 120) ^ 2 + 9 * (s.drop - 0.35) ^ 2
        + (s.k == "a" and 0.7 or 0)
    end,
  },
}
