-- dymem's side of search.py: for each function of a file, the regret of each seed's sweep.
-- usage: dymem run search.lua FUNCTIONS TRIALS SEEDS NOISE
local functions, trials, seeds = dofile(arg[1]), tonumber(arg[2]), tonumber(arg[3])
local noise = dofile(arg[4]) -- by seed and trial, the same for both programs

local regrets = {}
for index, it in ipairs(functions) do
  regrets[index] = {}
  for seed = 1, seeds do
    local calls = 0
    local result = dymem.sweep {
      space = it.space, trials = trials, seed = seed, jobs = 1,
      objective = function(settings)
        calls = calls + 1
        return (it.noise or 0) * noise[seed][calls] - it.regret(settings)
      end,
    }
    assert(calls == trials)
    regrets[index][seed] = it.regret(result.best.settings)
  end
end
return regrets
