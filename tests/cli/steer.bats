# Steering runs from another process, queues, groups and forks, and going on after a break.

load helpers

SMALL=("train=$ROOT/share/demo/test.xml" encoder=none dim=8 hops=2 patience=0 lr=0.01)

json() { run -0 --separate-stderr dymem "$@" --json; }
is() { dymem show "$1" --json 2>/dev/null | jq -ne "input | $2" >/dev/null 2>&1; }
same() { for file in model.safetensors metrics.jsonl dev.jsonl; do cmp workspace/runs/{"$1","$2"}/$file || return; done; }

# begin ARG...: runs dymem in the background, as $pid.
begin() {
    "$DYMEM" "$@" >out 2>err 3>&- &
    pid=$!
}
slay() { kill -KILL "$pid" 2>/dev/null || true; wait "$pid" 2>/dev/null || true; }

teardown() {
    [[ -z ${pid:-} ]] || slay
    common_teardown
}

@test "a run stopped within an epoch goes on to the weights and curves of an unbroken one" {
    for model in "holo" "tensor optimizer=adagrad update=dense" "atae-lstm hidden=8 task=category freeze=true" "dag-lstm hidden=8" \
        "dot members=2 refit=1 average=1 freeze=true"; do
        cat >steer.lua <<'LUA'
local settings = {wait = false, speed = 0.01, name = "broken"}
for _, pair in ipairs(arg) do settings[pair:match("^[^=]+")] = pair:match("=(.*)") end
dymem.train(settings)
repeat
  dymem.set("broken", {threads = 1})
  local changes = dymem.show("broken").changes
until changes and changes[#changes].step > 0
dymem.stop("broken")
LUA
        dymem run steer.lua "${SMALL[@]}" epochs=3 model=$model
        is broken '.state == "stopped" and .epochs == 0 and .best_epoch > 0 and .best_epoch < 0.2'
        dymem resume broken speed=0
        dymem train "${SMALL[@]}" epochs=3 name=whole model=$model
        same broken whole
        [[ $(echo workspace/runs/broken/*) != *checkpoint* ]]
        dymem remove broken,whole
    done
}

@test "a run killed at random moments ends as an unbroken one does" {
    local settings=("${SMALL[@]}" epochs=12 patience=6)
    dymem train "${settings[@]}" name=whole
    begin train "${settings[@]}" name=broken checkpoint=0 speed=3000
    eventually test -e workspace/runs/broken/checkpoint.safetensors
    for _ in {1..12}; do
        slay
        is broken '.state == "finished"' && break
        is broken '.state == "interrupted"'
        begin resume broken
        sleep "0.$((RANDOM % 2))$((RANDOM % 10))"
    done
    slay
    is broken '.state == "finished"' || dymem resume broken speed=0
    same broken whole
}

@test "a change is recorded, and made again at its step after a kill before any checkpoint" {
    begin train "${SMALL[@]}" name=broken epochs=4 speed=0.01 checkpoint=1000
    eventually is broken '.state == "training" and .dev != null'
    dymem set broken lr=0.1 epochs=3
    eventually is broken '.changes == [{epoch: .changes[0].epoch, step: 1, settings: {lr: 0.1, epochs: 3}}]'
    cp -r workspace/runs/broken workspace/runs/copy
    dymem set broken speed=0
    wait "$pid"
    is broken '.epochs == 3 and .settings.lr == 0.01'
    is copy '.state == "interrupted"'
    dymem resume copy speed=0
    same copy broken
    dymem train "${SMALL[@]}" name=steady epochs=3
    run ! cmp -s workspace/runs/{steady,broken}/metrics.jsonl
}

@test "another process pauses, resumes, questions and stops a run, but cannot remove it" {
    begin train "${ENDLESS[@]}" name=long
    eventually is long '.state == "training" and (.elsewhere | endswith(":'"$pid"'"))'
    refuses 1 "cannot resume long: it is training in another process" resume long
    refuses 1 "cannot remove long: it is training" remove long
    refuses 1 "cannot rename long" rename long other
    refuses 2 "hops cannot change in mid-run" set long hops=1
    refuses 2 "lr must be a number" set long lr=fast
    refuses 2 "set needs a setting" set long
    dymem note long "from afar"
    dymem pause long
    is long '.state == "paused"'
    eventually dymem explain long "Lovely [staff]"
    dymem resume long
    is long '.state == "training"'
    dymem stop long
    is long '.state == "stopped" and .notes == "from afar" and (has("elsewhere") | not)'
    wait "$pid"
    refuses 1 "cannot stop long: it is stopped" stop long
}

@test "resume refuses changed data, a damaged checkpoint and a finished run, and follows moved files" {
    cp "$ROOT/share/demo/test.xml" data.xml
    begin train train=data.xml dim=8 epochs=2 speed=0.01 name=held
    eventually is held '.dev != null'
    kill -HUP "$pid"
    wait "$pid" || true
    cp -r workspace/runs/held before
    mv data.xml moved.xml
    sed 's/very/most/' moved.xml >data.xml
    refuses 1 "data.xml has changed since held started" resume held speed=0
    diff -r before workspace/runs/held
    cp -r before workspace/runs/cut
    truncate -s -9 workspace/runs/cut/checkpoint.safetensors
    refuses 1 "cut/checkpoint.safetensors is damaged" resume cut
    json resume held speed=0 train=moved.xml
    holds '.state == "finished" and (.settings.train | endswith("moved.xml"))'
    refuses 1 "held has finished" resume held
}

@test "runs queue while every core has one, and a queue outlasts its process" {
    cat >queue.lua <<'LUA'
for _, name in ipairs{"a", "b", "c", "d"} do
  dymem.train{name = name, train = arg[1], dim = 4, epochs = 1e6, patience = 0, wait = false}
end
local function state(name) return dymem.show(name).state end
assert(state("c") == "queued" and state("d") == "queued")
dymem.pause("a")
assert(state("c") ~= "queued" and state("d") == "queued")
dymem.set("d", {epochs = 2})
repeat until dymem.show("d").changes
os.exit(0)
LUA
    taskset -c "$(taskset -cp $$ | grep -oP ': \K\d+')" "$DYMEM" run queue.lua "$ROOT/share/demo/test.xml"
    json runs
    holds 'map(.state) == ["stopped", "stopped", "stopped", "stopped"] and .[3].dev == null'
    json resume d
    [[ $stderr == *"d resumed at epoch 0.0:"* ]]
    holds '.state == "finished" and .epochs == 2'
}

@test "a group that is paused and resumed keeps its queue" {
    cat >queue.lua <<'LUA'
dymem.train{name = "g", seeds = 6, train = arg[1], dim = 4, epochs = 1e6, patience = 0, wait = false}
dymem.pause("g")
dymem.resume("g")
assert(#dymem.runs("state=queued") == 4)
os.exit(0)
LUA
    taskset -c "$(taskset -cp $$ | grep -oP ': \K\d+')" "$DYMEM" run queue.lua "$ROOT/share/demo/test.xml"
}

@test "seeds= makes a group, whose runs are those of its seeds" {
    json train "${SMALL[@]}" epochs=1 seed=7 seeds=3
    holds '.group == "holo-1" and (.runs | map(.run, .settings.seed)) == ["holo-1.1", 7, "holo-1.2", 8, "holo-1.3", 9]'
    holds '.dev.runs == 3 and .dev.deviation > 0 and (.dev.mean - ([.runs[].dev.f1] | add / 3) | fabs) < 1e-6'
    dymem train "${SMALL[@]}" epochs=1 seed=8
    same holo-1.2 holo-2
    refuses 1 "exists already" train "${SMALL[@]}" seeds=2 name=holo-1
    refuses 2 "seeds must be" train "${SMALL[@]}" seeds=0
    json remove holo-1
    holds '.removed | length == 3'
    [[ $(ls workspace/runs) == holo-2 ]]
}

@test "a group is steered by its name, and resumes to the runs of an unbroken one" {
    dymem train "${SMALL[@]}" epochs=2 seeds=3 name=whole
    begin train "${SMALL[@]}" epochs=2 seeds=3 name=g speed=0.01 checkpoint=1000
    for i in 1 2 3; do eventually is g.$i '.state == "training"'; done
    refuses 1 "has no checkpoint yet; pause writes one" export g.1 model.safetensors
    dymem set g.2 speed=0
    eventually is g.2 '.state == "finished"'
    dymem pause g
    json runs group=g
    holds 'map(.state) == ["paused", "finished", "paused"]'
    refuses 2 "lr must be a number" set g lr=fast
    dymem resume g
    dymem set g checkpoint=5
    for i in 1 3; do eventually is g.$i '.changes[0].settings.checkpoint == 5'; done
    json stop g
    holds '. == true'
    wait "$pid"
    refuses 1 "cannot stop g.1: it is stopped" stop g
    json resume g speed=0
    holds '.group == "g" and .dev.runs == 3 and (.runs | map(.run)) == ["g.1", "g.2", "g.3"]'
    for i in 1 2 3; do same {g,whole}.$i; done
    refuses 1 "g is a group; name one of its runs, such as g.1" show g
}

@test "a group's name is taken, even once its runs are renamed" {
    dymem train "${SMALL[@]}" epochs=1 seeds=1
    dymem rename holo-1.1 kept
    refuses 1 "a group named holo-1 exists already" train "${SMALL[@]}" name=holo-1
    refuses 1 "a group named holo-1 exists already" rename kept holo-1
    refuses 1 "a run named kept exists already" train "${SMALL[@]}" name=kept seeds=2
    json train "${SMALL[@]}" epochs=1 seeds=1
    holds '.group == "holo-2"'
}

@test "a fork starts where its parent's best epoch was, even with other words" {
    json train "${SMALL[@]}" task=category epochs=4 calibrate=false name=parent
    json fork parent lr=0 epochs=1 name=still
    holds ".parent == \"parent\" and .settings.dim == 8 and .dev == $(dymem show parent --json | jq .dev)"
    run -0 --separate-stderr dymem fork parent lr=0 epochs=1 seed=2 name=redrawn
    [[ $stderr == *"holds out examples that parent learned from"* ]]
    dymem fork parent lr=0 epochs=1 data=demo name=wider
    for name in parent wider; do dymem explain $name "The waiter was rude" aspect=service --json | jq '.[0].probabilities' >$name; done
    cmp parent wider
    refuses 2 "cannot change the model's shape" fork parent dim=4
    dymem export parent model.safetensors
    json fork model.safetensors lr=0 epochs=1 name=imported
    holds ".dev == $(dymem show parent --json | jq .dev)"
    refuses 2 "needs its parent's labels" fork parent labels=positive,negative
    [[ $(ls workspace/runs | xargs) == "imported parent redrawn still wider" ]]
}

@test "runs are renamed, noted and removed, and vectors go only once no run needs them" {
    printf 'tea 1 2\n' >vectors.txt
    dymem train "${SMALL[@]}" epochs=1 dim=2 vectors=vectors.txt name=a
    dymem train "${SMALL[@]}" epochs=1 name=b
    refuses 1 "a run named b exists already" rename a b
    touch workspace/runs/a/model.safetensors.{backup,X7Q2AB}
    dymem rename a c
    [[ $(cd workspace/runs/c && echo model.safetensors.*) == model.safetensors.backup ]]
    dymem note c "worth a look"
    json runs
    holds 'map([.run, .settings.name, .notes]) == [["c", "c", "worth a look"], ["b", "b", null]]'
    refuses 1 "the run c needs them" remove vectors=vectors.txt
    json remove vectors=unused
    holds '.removed == []'
    refuses 1 "no run is named nonesuch" remove c,nonesuch
    refuses 2 "remove needs" remove
    echo garbage >workspace/runs/b/run.json
    dymem remove c,b
    json remove vectors=unused
    holds '.removed | length == 1'
    [[ -z $(ls workspace/runs) && $(ls workspace/vectors) != *.vectors* ]]
}

@test "the index of a large workspace never hides a change" {
    dymem train "${SMALL[@]}" epochs=1 name=r0
    for i in {1..40}; do cp -r workspace/runs/r{0,$i}; done
    sed -i 's/"hops": 2/"hops": 3/' workspace/runs/r7/run.json
    json runs
    local plain=$output
    [[ -s workspace/index.json ]]
    json runs
    holds ". == $plain"
    dymem note r1 noted
    dymem remove r2
    echo >workspace/runs/r3/run.json
    json runs
    holds 'length == 39 and .[1].notes == "noted"'
    [[ $stderr == *"r3/run.json is damaged"* ]]
    truncate -s -99 workspace/index.json
    json runs
    holds 'length == 39'
}
