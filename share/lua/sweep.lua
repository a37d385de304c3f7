-- Searches for the best memory network. Run it again to go on after a break, or with more trials.
--
--   dymem run share/lua/sweep.lua [TRIALS] [FILE]

local result = dymem.sweep {
  name = "memory-search",
  base = {data = arg[2] or "demo", dim = 32, epochs = 12},
  space = {
    model = {"holo", "tensor"},
    hops = dymem.int(1, 4),
    slices = {2, 4}, -- only tensor has them
    lr = dymem.log(1e-3, 2e-2),
    dropout = dymem.float(0, 0.6),
  },
  trials = arg[1] or 30,
  finalists = 2,
  final_seeds = 2,
}

local best = result.best
print(("%s with %d hops and lr=%g wins of %d trials: dev F1 %.1f, kept as %s"):format(
  best.settings.model, best.settings.hops, best.settings.lr, #result.trials, best.score, best.run))
