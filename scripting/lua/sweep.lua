-- The ranges of a sweep's space.
local dymem, native = ...

for _, name in ipairs { "int", "float", "log" } do
  dymem[name] = native.entry(function(from, to)
    local numbers = type(from) == "number" and type(to) == "number"
    native.expect(numbers, "dymem.%s takes two numbers", name)
    return {range = name, from = from, to = to}
  end)
end
