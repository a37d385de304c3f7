-- Trains each memory network on the same data, and ranks them by their dev score.
--
--   dymem run share/lua/compare.lua [key=value...]

---@type table<string, string>
local settings = {}
for _, pair in ipairs(arg) do
  local key, value = pair:match("^([%w_]+)=(.*)$")
  settings[assert(key, pair .. " is not key=value")] = value
end
settings.data = settings.data or not settings.train and "demo" or nil

---@type dymem.Run[]
local results = {}
for _, model in ipairs { "memnn", "tensor", "holo" } do
  settings.model = model
  results[#results + 1] = dymem.train(settings)
end

table.sort(results, function(a, b) return a.dev.f1 > b.dev.f1 end)
for _, result in ipairs(results) do
  print(("%-10s dev F1 %4.1f at epoch %2d, %.3f s an epoch"):format(
    result.run, result.dev.f1, result.best_epoch, result.epoch_s))
end
