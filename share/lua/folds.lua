-- Cross-validates a model: dymem run folds.lua [DATA] [FOLDS] [EPOCHS]
local examples = dymem.dataset(arg[1] or "demo")
local folds = examples:folds(tonumber(arg[2] or "5", 10))
local epochs = tonumber(arg[3] or "25", 10)

-- A fold is only scored. The best epoch is chosen on texts held out of its training part.
local runs = {}
for i, fold in ipairs(folds) do
  runs[i] = dymem.train{train = fold.train, test = fold.dev, epochs = epochs, wait = false}
end

local sum = 0.0
for i, run in ipairs(runs) do
  local f1 = run:wait().test.f1
  print(("fold %d  F1 %.1f"):format(i, f1))
  sum = sum + f1
end
return ("mean F1 %.1f"):format(sum / #runs)
