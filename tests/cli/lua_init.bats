# The user's init.lua, the annotations, and the examples that go with them.

load helpers

init() { mkdir -p .config/dymem && cat >.config/dymem/init.lua; }

@test "defaults give way to what is asked, and show's command still repeats a run" {
    init <<<'dymem.defaults{data = "demo", dim = 8, epochs = 1, hops = 5, update = "rows"}'
    run -0 --separate-stderr dymem train hops=3 --json
    holds '.settings | .dim == 8 and .hops == 3'
    run -0 --separate-stderr dymem train model=holo preset=paper dim=8 epochs=1 --json
    holds '.settings.update == "dense"'
    run -0 --separate-stderr dymem sweep model=nbow lr=0.01,0.02 finalists=0 --defaults --json
    holds '.definition.base.dim == 8'
    DYMEM_INIT= refuses 2 "needs something to learn from" train
    DYMEM_INIT= dymem train data=demo dim=8 epochs=1 name=plain
    run -0 --separate-stderr eval "$(dymem show plain --json | jq -r .command) --json"
    holds ".settings.hops != 5 and .dev == $(dymem show plain --json | jq .dev)"
}

@test "a command of init.lua works in the shell, in help and in a script" {
    init <<'LUA'
dymem.command("greet NAME", "Say hello", {how = "The greeting"}, function(words, options)
  return ("%s %s, %d runs"):format(options.how or "hello", words[1], #dymem.runs())
end)
dymem.command("fault", "Fail", function() error("boom") end)
dymem.command("leave", "Exit", function() os.exit(7) end)
dymem.key("F12", function() return "pressed" end, "Say so")
LUA
    [[ $(dymem greet you --how hi) == "hi you, 0 runs" && $(dymem press F12) == pressed ]]
    [[ $(dymem help) == *"greet NAME"*"Say hello"* && $(dymem help F12) == *"Say so"* ]]
    echo 'return dymem.greet("me")' >script.lua
    [[ $(dymem run script.lua) == "hello me, 0 runs" ]]
    refuses 2 "missing NAME" greet
    refuses 1 "init.lua:4: boom" fault
    run -7 dymem leave
}

@test "a broken init.lua is named with its line, and declares nothing" {
    while IFS='|' read -r code message; do
        printf 'dymem.command("mine", "Mine", print)\n%s\n' "$code" | init
        run -0 --separate-stderr dymem help
        [[ $output != *Mine* && $stderr == *"init.lua:2: $message"*"going on without init.lua" ]]
    done <<'CASES'
x = = 1|
dymem.defaults{epohcs = 1}|no setting is named epohcs
dymem.key("Ctrl-C", "quit")|Ctrl-C cannot be bound
dymem.key("F11", "trian")|F11 needs a function
dymem.command("train", "Again", print)|there is a command named train
dymem.runs()|init.lua can give commands only
CASES
}

@test "the annotations are current, and cover what the binding adds" {
    dymem help annotations | diff - "$ROOT/share/lua/library/commands.lua"
    cat >script.lua <<'LUA'
local text = io.read("a")
local function check(prefix, functions)
  for name, value in pairs(functions) do
    assert(type(value) ~= "function" or text:find("function " .. prefix .. name .. "(", 1, true), name)
  end
end
check("dymem.", dymem)
check("Dataset:", getmetatable(dymem.dataset{}).__index)
check("Run:", getmetatable(dymem.train{data = "demo", encoder = "none", dim = 4, epochs = 1}).__index)
LUA
    cat "$ROOT"/share/lua/library/*.lua | dymem run script.lua
}

@test "the examples of folds, a schedule and an init.lua run" {
    init <<<'dymem.defaults{dim = 8}'
    cp "$ROOT"/share/lua/{folds,schedule}.lua .
    run -0 --separate-stderr dymem run folds.lua demo 2 1
    [[ ${lines[2]} == "mean F1 "* ]]
    run -0 --separate-stderr dymem run schedule.lua demo 2
    [[ ${lines[1]} == "epoch 2 "* && ${lines[3]} == soup* ]]
    [[ $(DYMEM_INIT=$ROOT/share/lua/init.lua dymem best) == holo-? ]]
}
