# Scripts, run headless.

load helpers

@test "a script gets its arguments, and what it returns is the command's value" {
    echo 'return {name = arg[0], count = #arg, list = {...}}' >script.lua
    run -0 dymem run script.lua one key=value --flag --json
    holds '. == {name: "script.lua", count: 3, list: ["one", "key=value", "--flag"]}'
}

@test "commands wait, and return tables" {
    cat >script.lua <<'LUA'
local result = dymem.train{model = "holo", data = "demo", epochs = 2, dim = 16, lr = 1e-2}
assert(result.state == "finished" and result.settings.lr == 0.01  and result.dev.f1 > 0)
local rows = dymem.explain(result.run, "Nice [place] but the [burgers] were awful!")
assert(#rows == 2 and #rows[1].attention[1] == #rows[1].words)
assert(dymem.explain{result.run, "Nice place", aspect = "place"}[1].aspect == "place")
assert(dymem.explain("Nice place", {aspect = "place"})[1].run == result.run)
print(dymem.runs()[1].run)
LUA
    run -0 --separate-stderr dymem run script.lua
    [[ $output == holo-1 ]]
}

@test "wait=false returns at once, and the run still finishes" {
    cat >script.lua <<'LUA'
local run = dymem.train{data = "demo", encoder = "none", epochs = 2, dim = 16, wait = false}.run
dymem.pause(run)
assert(dymem.show(run).state == "paused")
dymem.resume(run)
local group = dymem.train{data = "demo", encoder = "none", dim = 4, seeds = 3, speed = 1, wait = false}.group
assert(group == "holo-2")
dymem.stop(group)
LUA
    dymem run script.lua
    [[ $(dymem runs --json | jq -r '.[].state' | xargs) == "finished stopped stopped stopped" ]]
}

@test "an error is one line, with the script's line" {
    printf '\n\ndymem.train{epohcs = 2}\n' >script.lua
    refuses 1 "script.lua:3: " run script.lua
    [[ $stderr == *"did you mean epochs?" ]]
    printf '\nerror({})\n' >script.lua
    refuses 1 "script.lua:2: table" run script.lua
    printf 'x = = 1\n' >script.lua
    refuses 1 "script.lua:1: " run script.lua
    refuses 1 "absent.lua" run absent.lua
}

@test "values that are not data are refused" {
    cat >script.lua <<'LUA'
local cycle = {}
cycle.self = cycle
for _, bad in ipairs{cycle, {name = "\xff"}, {lr = 0/0}, {name = print}, {[true] = 1}, true} do
  print((select(2, pcall(dymem.train, bad))))
end
print((select(2, load(string.dump(function() end)))))
LUA
    run -0 dymem run script.lua
    [[ $output == *"holds itself"*UTF-8*finite*function*keys*"a string or a number"*"binary chunk"* ]]
}

@test "os.exit gives the status, and saves the runs first" {
    cat >script.lua <<'LUA'
local run = dymem.train{data = "demo", encoder = "none", epochs = 1000, patience = 0, dim = 16, wait = false}.run
repeat until dymem.show(run).dev
pcall(os.exit, 7)
print("went on")
LUA
    run -7 --separate-stderr dymem run script.lua
    [[ -z $output && $(dymem runs --json | jq -r '.[0].state') == stopped ]]
}

@test "a signal stops a loop that catches errors" {
    echo 'print("in") while true do pcall(coroutine.wrap(function() while true do end end)) end' \
        >script.lua
    "$DYMEM" run script.lua >out 2>err 3>&- &
    eventually grep -q in out
    kill $!
    status=0
    wait $! || status=$?
    [[ $status == 1 && $(<err) == "dymem: interrupted" ]]
}

@test "a script that prints for ever ends with its reader" {
    echo 'while true do print("y") end' >script.lua
    [[ $(env --default-signal "$DYMEM" run script.lua 2>/dev/null | head -1) == y ]]
}

@test "the examples run" {
    run -0 --separate-stderr dymem run "$ROOT/share/lua/compare.lua" epochs=1 dim=16
    [[ ${#lines[@]} == 3 && $output == *"tensor-"*" dev F1 "* ]]
    run -0 dymem run "$ROOT/share/lua/focus.lua" "$(dymem runs --json | jq -r '.[-1].run')" \
        "Nice [place] but the [burgers] were awful!"
    [[ ${lines[0]} == "place is "* && ${lines[1]} == "burgers is "* ]]
}
