-- A sweep of arg[1] trials whose objective costs nothing. It returns the seconds to each tenth.
local trials = assert(math.tointeger(tonumber(arg[1])))
local began, marks = dymem.clock(), {}
dymem.sweep {
  space = {
    model = {"holo", "tensor", "memnn"},
    hops = dymem.int(1, 6),
    lr = dymem.log(1e-4, 1e-2),
    l2 = dymem.log(1e-7, 1e-3),
    dropout = dymem.float(0, 0.6),
  },
  trials = trials,
  objective = function(settings, about)
    if about.trial % (trials // 10) == 0 then marks[#marks + 1] = dymem.clock() - began end
    return -(settings.dropout - 0.3) ^ 2 - settings.lr
  end,
}
return {marks = marks, seconds = dymem.clock() - began}
