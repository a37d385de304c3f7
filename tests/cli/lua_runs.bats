# Runs, models and callbacks in scripts.

load helpers

# The script finds the settings of a quick run in quick{...}.
write() {
    echo 'local function quick(t) t.data, t.encoder, t.hops, t.dim, t.patience = "demo", "none", 1, 8, 0' \
        't.epochs = t.epochs or 3 return t end' >script.lua
    cat >>script.lua
}
script() { write && run -0 --separate-stderr dymem run script.lua; }

@test "a result has methods, and stands for its run" {
    script <<'LUA'
local run = dymem.train(quick{wait = false, epochs = 1000, speed = 1})
assert(next(run) == "run" and next(run, "run") == nil)
run:pause()
assert(run:status().state == "paused" and not pcall(run.wait, run))
run:set{speed = 0, epochs = 2}
run:resume()
local result = run:wait()
assert(result.state == "finished" and #result:curves().dev_f1 == 3 and dymem.wait(run.run).epochs == 2)
assert(dymem.show(result:rename("kept")).run == "kept" and dymem.runs()[1]:eval("demo").f1 > 0)
result:export("m.safetensors")
local model = dymem.model("m.safetensors")
local rows = model:predict{"text", "Nice [place] but\nawful [burgers]", ""}
assert(rows[2].aspect == "place" and rows[3].row == 2 and rows[#rows].row == 3)
rows = model:predict{{text = ""}, {text = "Hot tea", aspect = "tea"}}
assert(rows[1].problem == "empty text" and rows[2].row == 2)
assert(rows[2].label == result:explain("Hot [tea]")[1].label)
assert(dymem.eval(model, "demo", {wait = false}):wait().f1 == result.test.f1)
local group = dymem.train(quick{seeds = 2, wait = false}):wait()
assert(group.dev.runs == 2 and group.runs[2]:status().state == "finished")
result:remove()
assert(select(2, pcall(result.curves, result)):find("no run is named kept"))
assert(select(2, pcall(result.stop)):find("write run:stop"))
LUA
}

@test "examples in memory are asked about the aspect that they name" {
    script <<'LUA'
local text = "The food was good but the café was rude"
local by_category = dymem.train(quick{task = "category", epochs = 1})
local rows = by_category:predict({{text = text, aspect = "food"}}, {encoding = "latin1"})
assert(#rows == 1 and rows[1].aspect == "food" and rows[1].text == text)
rows = dymem.train(quick{epochs = 1}):predict{{text = text, aspect = "tea"}}
assert(#rows == 1 and rows[1].problem == "term not in the text")
LUA
}

@test "a list of runs stands for their names with commas between" {
    script <<'LUA'
local a, b = dymem.train(quick{epochs = 1}), dymem.train(quick{epochs = 1})
for _, rows in ipairs{dymem.explain({a, b}, "Hot [tea]"), dymem.explain{{a.run, b}, "Hot [tea]"}} do
  assert(#rows == 2 and rows[1].run == a.run and rows[2].run == b.run and rows[2].text == "Hot tea")
end
assert(dymem.explain({a, "Hot [tea]"}, {hop = 1})[1].text == "Hot tea")
assert(dymem.errors{a, word = {"not", "never"}}.count == dymem.errors{a, word = "not,never"}.count)
dymem.export(dymem.runs(), "results.md")
LUA
    [[ $(grep -c holo- results.md) == 2 ]]
}

@test "on_epoch sees each epoch's weights, changes settings, and finishes a run" {
    script <<'LUA'
local seen = {}
local function schedule(at)
  seen[#seen + 1] = at.epoch
  assert(at:eval(dymem.dataset{"demo", part = "test"}).examples > 0 and at.train.loss > 0)
  assert(math.abs(at:curves().dev_f1[at.epoch + 1].value - at.dev.f1) < 1e-3)
  return at.epoch == 3 and "finish" or {lr = at.settings.lr * 2}
end
local one = dymem.train(quick{epochs = 9, on_epoch = schedule})
assert(table.concat(seen, " ") == "1 2 3" and one.state == "finished" and one.epochs == 3)
assert(one.changes[2].settings.lr == 0.004 and one.changes[2].epoch == 2)
local group = dymem.train(quick{epochs = 9, seeds = 3, on_epoch = schedule})
assert(#seen == 12 and group.runs[1].dev.loss == one.dev.loss)
assert(one:fork{on_epoch = function() return "finish" end}.epochs == 1)

local function fault(at)
  if at.epoch == 2 then error("boom") end
  return schedule(at)
end
local _, message = pcall(dymem.train, quick{epochs = 9, name = "hurt", on_epoch = fault})
assert(message:find("on_epoch of hurt: script.lua:17: boom"), message)
local mended = dymem.resume("hurt", {on_epoch = schedule})
assert(mended:curves().dev_loss[4].value == one:curves().dev_loss[4].value)
LUA
}

@test "a callback may stop its run, train another, or outlast its script, but not wait for its run" {
    script <<'LUA'
assert(dymem.train(quick{on_epoch = function(at) at:stop() end}).state == "stopped")
local _, message = pcall(dymem.train, quick{on_epoch = function(at) at:wait() end})
assert(message:find("waiting for its on_epoch"), message)
_, message = pcall(dymem.train, quick{on_epoch = function() return {dim = 3} end})
assert(message:find("dim cannot change"), message)
_, message = pcall(dymem.train, quick{on_epoch = coroutine.yield})
assert(message:find("yield"), message)
coroutine.wrap(dymem.train)(quick{seeds = 2, epochs = 1, on_epoch = function() dymem.train(quick{}) end})
dymem.train(quick{wait = false, on_epoch = function(at) print(at.epoch) end})
LUA
    [[ $(xargs <<<"$output") == "1 2 3" ]]
}

@test "wait gives the error of a run that never began, and follows one in another process" {
    "$DYMEM" train "${ENDLESS[@]}" name=far >/dev/null 2>&1 3>&- &
    eventually dymem show far
    write <<'LUA'
dymem.set("far", {epochs = 1, speed = 0})
print(dymem.wait("far").state)
local run = dymem.train{train = "absent.csv", wait = false}
repeat dymem.sleep(0.01) until not pcall(run.status, run)
print(select(2, pcall(run.wait, run)))
LUA
    run -1 --separate-stderr dymem run script.lua
    [[ ${lines[0]} == finished && ${lines[1]} == *absent.csv* ]]
    wait $!
}

@test "a signal stops Lua wherever it spins" {
    while read -r code; do
        write <<<"local function spin() print('in') io.flush() while true do end end $code"
        "$DYMEM" run script.lua >out 2>err 3>&- &
        eventually grep -q in out
        kill $!
        status=0
        wait $! || status=$?
        # A script that has to be left behind never closes its state, so this shows that none was.
        [[ $status == 1 && $(tail -1 err) == "dymem: interrupted" && $(<closed) == yes ]]
        rm out closed
    done < <(sed 's/^/kept = io.open("closed", "w") kept:write("yes") /' <<'CASES'
dymem.train(quick{on_epoch = function() while true do pcall(spin) end end})
dymem.train(quick{on_epoch = spin, wait = false})
setmetatable({}, {__gc = spin}) collectgarbage()
xpcall(spin, spin)
coroutine.wrap(function() local _ <close> = setmetatable({}, {__close = spin}) spin() end)()
print("in") dymem.sleep(math.huge)
CASES
    )
    [[ $(dymem runs --json | jq -r '.[].state' | xargs) == "stopped stopped" ]]
}

@test "finalisers still run, once and in order, and modules are found beside the script" {
    mkdir 'a?b' && echo 'return 7' >'a?b/near.lua'
    cat >'a?b/script.lua' <<'LUA'
local order = {}
local noted = {__gc = function(self) order[#order + 1] = self[1] dymem.runs() end}
collectgarbage("stop")
for i = 1, 3 do setmetatable(setmetatable({i}, noted), noted) end
collectgarbage()
collectgarbage()
local before = dymem.clock()
dymem.sleep(0.02)
print(table.concat(order), (require "near"), dymem.clock() - before >= 0.0199)
LUA
    [[ $(dymem run 'a?b/script.lua' | xargs) == "321 7 true" ]]
}
