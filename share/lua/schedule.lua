-- Halves the learning rate whenever the dev loss rises, and ends the run at the third time:
-- dymem run schedule.lua [DATA] [EPOCHS]
local lowest, halvings = math.huge, 0

---@type dymem.OnEpoch
local function on_epoch(at)
  print(("epoch %d  lr %g  dev loss %.3f"):format(at.epoch, at.settings.lr, at.dev.loss))
  if at.dev.loss < lowest then
    lowest = at.dev.loss
    return nil
  end
  halvings = halvings + 1
  return halvings == 3 and "finish" or {lr = at.settings.lr / 2}
end

local epochs = tonumber(arg[2] or "50", 10)
local run = dymem.train{data = arg[1] or "demo", epochs = epochs, patience = 0, on_epoch = on_epoch}
for _, row in ipairs(run:predict{"Lovely [staff], but a bland [soup]"}) do
  print(row.aspect, row.label)
end
