# Sweeps: what they try, whom they name, what they keep, and their workers.

load helpers

TINY=("train=$ROOT/share/demo/test.xml" encoder=none dim=8 epochs=3)
SPACE=(hops=1..3 lr=1e-3..1e-1)
SLOW=("train=$ROOT/share/demo/test.xml" encoder=none dim=8 epochs=1000000 patience=0 prune=none "${SPACE[@]}")

# All that a seed should fix.
COURSE='[(.trials[] | del(.seconds, .epoch_s, .attempt)), (.finalists[] | del(.run)), .best.seeds[].dev]'

json() { run -0 --separate-stderr dymem "$@" --json; }
is() { dymem show "$1" --json 2>/dev/null | jq -ne "input | $2" >/dev/null 2>&1; }
course() { dymem show "$1" --json | jq -c "$COURSE"; }

# begin ARG...: runs dymem in the background, as $pid.
begin() {
    "$DYMEM" "$@" >>out 2>>err 3>&- &
    pid=$!
    pids+=("$pid")
}
slay() { kill -KILL "$1" 2>/dev/null || true; wait "$1" 2>/dev/null || true; }

teardown() {
    for each in "${pids[@]}"; do slay "$each"; done
    dymem stop far 2>/dev/null || true
    common_teardown
}

# A script whose objective logs each call. It waits in trial $HOLD until the file `go` exists.
objective_script() {
    cat >objective.lua <<'LUA'
local result = dymem.sweep{name = "f", space = {x = dymem.float(-1, 1), k = {"a", "b"}}, trials = arg[1], lease = 1,
  objective = function(settings, about)
    local calls <close> = assert(io.open("calls", "a"))
    calls:write(about.trial, "\n"):flush()
    local held = about.trial == tonumber(os.getenv("HOLD") or 0)
    while held and not io.open("go") do dymem.sleep(0.01) end
    return held and 99 or -settings.x ^ 2
  end}
print(#result.trials)
LUA
}

@test "a small space is tried once through, without the settings that a model ignores" {
    json sweep "${TINY[@]}" model=holo,tensor hops=1..2 slices=1,2 finalists=0
    holds '(.trials | length) == 6 and (.trials | map(.settings) | unique | length) == 6'
    holds 'all(.trials[].settings; has("slices") == (.model == "tensor"))'
    holds '.best.score == ([.trials[] | select(.state == "finished").score] | max)'
    [[ -z $(ls workspace/runs) ]]
}

@test "finalists run on fresh seeds, and only the winner meets test" {
    json sweep "${TINY[@]}" "test=$ROOT/share/demo/test.xml" "${SPACE[@]}" trials=6 prune=none keep=2 name=s
    holds '[.finalists[].trial] - (.trials | sort_by(-.score)[:3] | map(.trial)) == []'
    holds '.best.score == ([.finalists[].score] | max) and (.best.score - ([.best.seeds[].dev.f1] | add / 3) | fabs) < 1e-6'
    holds '[.best.seeds[].seed] == [1001, 1002, 1003] and all(.best.seeds[]; .test.f1 > 0 and .epoch_s > 0 and .parameters > 0)'
    holds 'del(.best, .definition, .data) | tostring | contains("test") | not'
    local winner=$(jq -r .best.run <<<"$output") second=$(jq -r '.finalists[1].run' <<<"$output")
    [[ $(ls workspace/runs | wc -l) == 2 && ! -e workspace/sweeps/s/models ]]
    is "$winner" '.test.f1 > 0 and .sweep == "s"'
    is "$second" '.test == null'
    dymem explain "$winner" "Nice [place]"

    # A kept model is an ordinary run, which `train` makes again bit for bit.
    eval "$(dymem show "$winner" --json | jq -r .command) name=again"
    cmp workspace/runs/{"$winner",again}/model.safetensors
    [[ $(sort workspace/runs/again/metrics.jsonl) == "$(sort "workspace/runs/$winner/metrics.jsonl")" ]]
    dymem compare "$winner" "$second" # which needs the same dev examples

    dymem rename "$second" spare
    is s ".finalists | map(.run) == [\"$winner\", null, null]"
    json remove s
    holds ".removed == [\"$winner\", \"s\"]"
    [[ $(echo $(ls workspace/runs workspace/sweeps)) == *"again spare workspace/sweeps:" ]]
}

@test "a trial's score is the mean of plain runs on each seed and fold" {
    json sweep "${TINY[@]}" hops=1,2 seeds=2 folds=2 search=grid finalists=0 seed=5
    local swept=$(jq '.trials[] | select(.settings.hops == 2).score' <<<"$output")
    for seed in 5 6; do for fold in 1/2 2/2; do
        dymem train "${TINY[@]}" hops=2 seed=$seed split_seed=5 fold=$fold --json 2>/dev/null
    done; done >runs.json
    jq -se "(map(.dev.f1) | add / 4 - $swept | fabs) < 1e-6 and .[0].examples.dev == .[1].examples.train" runs.json
    cmp <(jq -r .text workspace/runs/holo-1/dev.jsonl) <(jq -r .text workspace/runs/holo-3/dev.jsonl)
}

@test "a trial has its anchors, whichever model read the fold first" {
    local common=("${TINY[@]}" task=category anchor=true)
    json sweep "${common[@]}" model=nbow,holo folds=2 search=grid jobs=1 finalists=0
    local swept=$(jq '.trials[] | select(.settings.model == "holo").score' <<<"$output")
    for fold in 1/2 2/2; do dymem train "${common[@]}" model=holo fold=$fold --json 2>/dev/null; done >runs.json
    jq -se "(map(.dev.f1) | add / 2 - $swept | fabs) < 1e-6" runs.json
}

@test "trials that encode the data differently each get their own, and a failure is passed over" {
    printf 'great\t2\nawful\t-2\n' >lexicon.txt
    json sweep "${TINY[@]}" model=dag-lstm hidden=4 lexicons=lexicon.txt,opinions paths=all,none length_cap=50,100 \
        lr=0.01,1e9 optimizer=sgd clip=0 search=grid finalists=0
    local swept=$output
    for paths in all none; do for cap in 50 100; do
        json train "${TINY[@]}" model=dag-lstm hidden=4 lexicons=lexicon.txt,opinions paths=$paths length_cap=$cap lr=0.01 optimizer=sgd clip=0
        holds ".dev.f1 == ($swept | .trials[] | select(.settings == {paths: \"$paths\", length_cap: $cap, lr: 0.01}).score)"
    done; done
    local anchored=("${TINY[@]}" task=category hidden=4 lr=0.02 anchor=true positions=true)
    json sweep "${anchored[@]}" model=lstm,at-lstm finalists=0
    swept=$output
    json train "${anchored[@]}" model=lstm
    holds ".dev.f1 == ($swept | .trials[] | select(.settings.model == \"lstm\").score)"
    json sweep "${TINY[@]}" task=category model=td-lstm,nbow hidden=4 finalists=1 final_seeds=1
    holds '.best.settings.model == "nbow" and (.trials[] | select(.state == "failed").error | contains("cannot do"))'
    refuses 1 "has no winner: rare needs a lexicon" sweep "${TINY[@]}" rare=1..9999 length_cap=50,100 time=1h
}

@test "poor trials are pruned early" {
    json sweep "${TINY[@]}" epochs=8 patience=0 lr=1e-6..1e-1 search=random trials=12 jobs=1 finalists=0
    holds '[.trials[] | select(.state == "pruned")] | length >= 3 and all(.epochs < 8)'
    holds 'all(.trials[] | select(.state == "finished"); .epochs == 8)'
}

@test "with one job a seed fixes the sweep, through kills and a larger budget" {
    local sweep=(sweep "${TINY[@]}" epochs=7 "${SPACE[@]}" jobs=1 final_seeds=2)
    dymem "${sweep[@]}" name=whole trials=16
    dymem "${sweep[@]}" name=other trials=16 seed=2
    begin "${sweep[@]}" name=broken trials=13
    for turn in 4 15 30; do
        eventually test -e workspace/sweeps/broken/turns/$turn
        slay "$pid"
        begin resume broken
    done
    wait "$pid"
    is broken '.state == "finished" and .tried == 13'
    dymem resume broken trials=16
    [[ $(course whole) == "$(course broken)" && $(course whole) != "$(course other)" ]]
    [[ $(ls workspace/runs | grep -c ^broken) == 3 ]]
}

@test "asking again gives the result, a larger budget extends it, and another definition is refused" {
    objective_script
    [[ $(dymem run objective.lua 5) == 5 && $(dymem run objective.lua 5) == 5 && $(dymem run objective.lua 8) == 8 ]]
    [[ $(echo $(<calls)) == "1 2 3 4 5 6 7 8" ]]
    refuses 1 "run that script again" resume f trials=9
    refuses 1 "a sweep named f exists already, and its base differs" sweep "${TINY[@]}" hops=1,2 name=f
    refuses 1 "a sweep named f exists already" train "${TINY[@]}" name=f
    json sweeps
    holds 'map([.sweep, .state, .tried]) == [["f", "finished", 8]]'
}

@test "workers share the trials, and a dead one's is taken over" {
    objective_script
    HOLD=3 begin run objective.lua 200
    eventually grep -qsx 3 calls
    local doomed=$pid
    begin run objective.lua 200
    begin run objective.lua 200
    eventually is f '.tried == 200'
    slay "$doomed"
    wait "${pids[1]}" && wait "${pids[2]}"
    is f '.state == "finished" and .trials[2].attempt == 2 and (.trials | map(.settings) | unique | length) == 200'
    is f "all(.trials[]; .state == \"finished\") and ([.trials[].attempt] | add) == $(wc -l <calls)"
}

@test "a frozen worker loses its trial, and its late answer counts for nothing" {
    objective_script
    HOLD=2 begin run objective.lua 4
    eventually grep -qsx 2 calls
    kill -STOP "$pid"
    dymem run objective.lua 4
    touch go
    kill -CONT "$pid"
    wait "$pid"
    is f '.state == "finished" and .tried == 4 and .trials[1].attempt == 2 and .best.score <= 0 and .lost == null'
}

@test "a detached sweep is watched, joined, left, stopped and resumed from other processes" {
    json sweep "${SLOW[@]}" name=far jobs=1 detach=true
    holds '.workers == 1'
    eventually is far '.trials[0].score > 0'
    refuses 1 "it has workers" remove far
    refuses 1 "far has workers" remove vectors=unused
    begin worker far
    eventually is far '.workers == 2 and .tried == 2'
    kill -TERM "$pid"
    wait "$pid" || true
    is far '.workers == 1 and (.trials | map(.state)) == ["running", "waiting"]'
    dymem stop far
    json worker far
    holds '.state == "stopped" and .workers == 0'
    dymem resume far detach=true jobs=2
    eventually is far '(.trials | map([.state, .attempt])) == [["running", 2], ["running", 2]]'
    dymem stop far
    dymem remove far
}

@test "a time budget ends trials that never would, and still leaves a model" {
    json sweep "${SLOW[@]}" time=1s
    holds '.state == "finished" and all(.trials[]; .state == "pruned")'
    dymem explain "$(jq -r .best.run <<<"$output")" "Nice [place]"
}

@test "a larger budget runs again the finals that time cut short, and a smaller one does not" {
    json sweep "${TINY[@]}" epochs=1 speed=400 final_seeds=2 time=0.1s name=s
    is "$(jq -r .best.run <<<"$output")" '.state == "stopped"'
    local hasty=$(jq -c .best <<<"$output")
    json resume s time=0.05s
    holds ".best == $hasty"
    json resume s time=1h
    holds '[.best.seeds[].epochs] == [1, 1]'
    is "$(jq -r .best.run <<<"$output")" '.state == "finished"'
    [[ $(ls workspace/runs | wc -l) == 1 ]]
}

@test "tune needs only a file" {
    printf 'text,label\n' >texts.csv
    for i in {1..30}; do printf 'very good %d,positive\nbland %d,negative\n' "$i" "$i"; done >>texts.csv
    run -0 --separate-stderr dymem tune texts.csv time=1s
    local command=$(grep '^dymem predict tune-1 ' <<<"$output")
    [[ $(eval "${command/FILE/texts.csv}" 2>/dev/null | wc -l) == 61 ]]
    json tune "$ROOT/share/demo/test.xml" trials=3 dim=8 epochs=1 dropout=0.1
    holds '[.trials[].settings.model] == ["holo", "memnn", "tensor"] and (.definition.space | has("dropout") | not)'
}

@test "scripts choose first trials, what is kept, and run several sweeps at once" {
    cat >several.lua <<'LUA'
local base = {train = arg[1], test = arg[1], dim = 8, epochs = 2}
local point = dymem.sweep{name = "point", base = base, final_seeds = 4, keep = "seeds", wait = false}
local chosen = dymem.sweep{name = "chosen", base = base, space = {hops = dymem.int(1, 9), lr = dymem.log(1e-4, 0.1)},
  first = {{hops = 7}, {hops = 2, lr = 0.0123456}, {hops = 7}}, trials = 3, keep = 0, wait = false}
assert(point.sweep == "point")
local calls = 0
local faulty = dymem.sweep{space = {n = dymem.int(1, 4)}, search = "grid", base = {bonus = 10}, finalists = 2, final_seeds = 1,
  objective = function(s, about)
    calls = calls + 1
    if s.n == 1 then error("no luck") elseif s.n == 2 then return "high" end
    return s.bonus + (about.seed == 1 and s.n or -s.n)
  end}
return {point = point:wait(), chosen = chosen:wait(), faulty = faulty, calls = calls}
LUA
    json run several.lua "$ROOT/share/demo/test.xml"
    holds '.point | .tried == 1 and .trials[0].epochs == null and .trials[0].score == .score and (.best.seeds | map(.run) | unique | length) == 4'
    holds '.chosen | [.trials[:2][].settings] == [{hops: 7, lr: 0.005}, {hops: 2, lr: 0.0123456}] and .trials[2].settings != .trials[0].settings'
    holds '.chosen.best | .run == null and .test.mean > 0'
    holds '.calls == 6 and .faulty.best.settings.n == 3 and .faulty.best.score == 7'
    holds '[.faulty.trials[:2][].error] == ["several.lua:10: no luck", "the objective must return a number"]'
    [[ $(ls workspace/runs | wc -l) == 4 ]]
}

@test "the example sweep runs" {
    run -0 --separate-stderr dymem run "$ROOT/share/lua/sweep.lua" 2 "$ROOT/share/demo/test.xml"
    [[ $output == *"wins of 2 trials"*"kept as memory-search."* ]]
}

@test "a stored sweep opens, and goes on under its own defaults" {
    cp -r "$ROOT/tests/cli/workspace-2" workspace
    touch -d yesterday workspace/sweeps/kept/workers/*
    json show kept
    holds '.state == "interrupted" and .budget.trials == 5 and .lost == null'
    holds '(.trials | map(.state)) == ["finished", "finished", "finished", "waiting"]'
    holds '.trials[2] | .settings == {model: "holo", hops: 1, lr: 0.35} and .score == 100 and .best_epoch == 1'
    json resume kept
    holds '.tried == 5 and .trials[3].attempt == 2 and .best.run == "kept.1.1" and .best.seeds[0].test.examples == 12'
    dymem explain kept.1.1 "a good [soup]"

    # As if a release had changed a default. Without the turns that named a winner, the finals run again.
    rm -r workspace/sweeps/kept/{turns/{8,9,??},workers}
    sed -i -E 's/"batch": ?25/"batch": 7/' workspace/sweeps/kept/sweep.json
    dymem resume kept
    is kept.1.1 '.settings.batch == 7'
    sed -i -E 's/"format": ?1/"format": 2/' workspace/sweeps/kept/sweep.json
    refuses 1 "written by a newer dymem" show kept
}

@test "a comma in the name of a file or a column makes no range" {
    printf '"text, whole",label\n' >'a, b.csv'
    for i in {1..10}; do printf 'very good %d,positive\nbland %d,negative\n' "$i" "$i"; done >>'a, b.csv'
    json tune 'a, b.csv' 'text_column=text, whole' trials=2 dim=8 epochs=1
    holds '.data.source == "a, b.csv" and .best.run'
    refuses 2 "no model of this sweep reads hops" sweep 'train=a, b.csv' 'text_column=text, whole' encoder=none hops=1..4
}

@test "a trial that is pruned between its runs keeps its score" {
    json sweep "${TINY[@]}" epochs=2 folds=2 length_cap=50..90 lr=1e-6..1e-1 search=random trials=8 jobs=1 finalists=0
    holds '[.trials[] | select(.state == "pruned")] | length > 0 and all(.score > 0)'
}

@test "a change to any of the vectors or lexicons that a sweep varies is noticed" {
    for name in a b; do echo "good 1 2" >$name.vec && printf 'bad\t-2\n' >$name.tsv; done
    echo 'dymem.sweep{name = "s", trials = 1, finalists = 0, base = {train = arg[1], epochs = 1, rare = 2},
        space = {vectors = {"a.vec", "b.vec"}, lexicons = {"a.tsv", "b.tsv"}}}' >both.lua
    dymem run both.lua "$ROOT/share/demo/test.xml"
    printf 'poor\t-2\n' >b.tsv
    refuses 1 "have changed since it started" resume s trials=2
    cp a.tsv b.tsv && echo "good 1 30" >b.vec
    refuses 1 "have changed since it started" resume s trials=2
    cp a.vec b.vec
    json resume s trials=2
    holds '.tried == 2'
}

@test "a sweep's name stands for its winner's model, and for no more than that" {
    json sweep "${TINY[@]}" "${SPACE[@]}" trials=2 final_seeds=1 name=s
    winner=$(jq -r .best.run <<<"$output")
    json explain s "Nice [place]"
    holds ".[0].run == \"$winner\""
    dymem export s model.safetensors
    refuses 1 "s is a sweep" rename s other
    dymem remove "$winner"
    refuses 1 "no model of its winner" eval s demo
}

@test "changed files and damaged records are noticed" {
    cp "$ROOT/share/demo/test.xml" data.xml
    dymem sweep train=data.xml dim=8 epochs=1 "${SPACE[@]}" trials=2 finalists=0 name=s
    sed -i s/food/meal/ data.xml
    refuses 1 "have changed since it started" resume s trials=3
    cp "$ROOT/share/demo/test.xml" data.xml
    truncate -s -150 $(ls -S workspace/sweeps/s/journals/*.jsonl | head -1)
    json resume s
    holds '.state == "finished" and .tried == 3 and .lost >= 1'
    echo '{' >workspace/sweeps/s/sweep.json
    refuses 1 "is damaged" show s
    dymem remove s
}

@test "a wrong sweep is refused, and leaves nothing" {
    refuses 2 "something to learn from" sweep hops=1..4
    refuses 2 "did you mean trials" sweep data=demo hops=1..4 trails=3
    refuses 2 "seeds=N" sweep data=demo fold=1/2,2/2
    refuses 2 "seed must be a whole number" sweep data=demo seed=1..4
    refuses 2 "the same in every trial" sweep data=demo split=texts,random
    refuses 2 "the same in every trial" sweep data=demo threads=1,2
    refuses 2 "leave fold out" sweep data=demo hops=1,2 folds=2 fold=1/3
    refuses 2 "such as 90s" sweep data=demo hops=1..4 time=soon
    refuses 2 "such as 90s" sweep data=demo hops=1..4 time=99999d
    refuses 2 "cannot go with a dev file" sweep "${TINY[@]}" "dev=$ROOT/share/demo/test.xml" folds=3
    refuses 2 "such as 2/5" train data=demo fold=6/5
    refuses 1 "missing.csv" sweep train=missing.csv hops=1..4
    refuses 1 "missing.csv" tune missing.csv detach=true
    refuses 1 "no sweep is named s" worker s
    [[ -z $(ls workspace/sweeps workspace/runs | grep -v :) ]]
}
