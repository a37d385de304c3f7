# Workers in several processes, and what needs no real Slurm; tests/slurm/ has the rest.

load helpers

SWEEP=(name=s "train=$ROOT/share/demo/test.xml" encoder=none dim=8 hops=1 epochs=1 lr=1e-3..1e-1 search=random prune=none
    finalists=1 final_seeds=1)

# dymem finds no command but those that `fake` has made.
dymem() { PATH=$PWD/bin "$DYMEM" "$@"; }
is() { dymem show s --json 2>/dev/null | jq -ne "input | $1" >/dev/null 2>&1; }

# fake COMMAND SCRIPT: it logs its calls.
fake() {
    mkdir -p bin
    printf '#!/bin/sh\nPATH=%q\necho "$*" >>%q\n%s\n' "$PATH" "$PWD/$1.calls" "$2" >"bin/$1"
    chmod +x "bin/$1"
}

# begin ARG...: runs dymem in the background, as $pid.
begin() {
    PATH=$PWD/bin "$DYMEM" "$@" >>out 2>>err 3>&- &
    pid=$!
    pids+=("$pid")
}

teardown() {
    for each in "${pids[@]}"; do kill -KILL "$each" 2>/dev/null || true; done
    common_teardown
}

@test "workers that are killed, frozen and woken lose and repeat nothing" {
    begin sweep "${SWEEP[@]}" speed=2000 trials=1000 lease=1 jobs=1
    local killed=$pid
    eventually is '.workers == 1'
    begin worker s
    local frozen=$pid
    eventually is '[.trials[] | select(.state == "running")] | length == 2'
    kill -STOP "$frozen"
    kill -KILL "$killed"
    eventually is '.state == "interrupted"'
    refuses 1 "s is interrupted: it has no worker left" worker s watch=true

    local held=$(dymem show s --json | jq -c '[.trials[] | select(.state == "waiting").trial]')
    begin worker s jobs=2
    eventually is ".trials as \$all | $held | all(\$all[. - 1] | .state == \"finished\" and .attempt > 1)"
    kill -CONT "$frozen"
    eventually is '.workers == 2'
    local trials=$(($(dymem show s --json | jq .tried) + 20))
    dymem resume s trials=$trials >/dev/null
    wait "$frozen" && wait "$pid"

    local course='[.trials[] | [.trial, .state, .settings, .score]], .best.score, .lost'
    diff <(dymem worker s watch=true --json | jq "$course") \
        <(dymem sweep "${SWEEP[@]}" name=alone trials=$trials jobs=1 --json | jq "$course")
}

@test "what cannot go to Slurm is refused, and leaves nothing" {
    refuses 1 "there is no sbatch on PATH" sweep "${SWEEP[@]}" backend=slurm
    refuses 2 "backend must be one of local, slurm" sweep "${SWEEP[@]}" backend=pbs
    refuses 2 "partition is for backend=slurm" sweep "${SWEEP[@]}" partition=gpu
    refuses 2 "workers must be a whole number" sweep "${SWEEP[@]}" backend=slurm workers=0
    refuses 2 "walltime must be a time" sweep "${SWEEP[@]}" backend=slurm walltime=30
    refuses 2 "long options" sweep "${SWEEP[@]}" backend=slurm "sbatch=--qos long"
    refuses 2 "long options" sweep "${SWEEP[@]}" backend=slurm sbatch=--
    refuses 2 "quotes closed" sweep "${SWEEP[@]}" backend=slurm "sbatch=--comment='a"
    refuses 2 "cannot have --array=1-9" sweep "${SWEEP[@]}" backend=slurm sbatch=--array=1-9
    echo 'dymem.sweep{space = {x = {1, 2}}, backend = "slurm", objective = function() return 1 end}' >f.lua
    refuses 1 "cannot detach or go to Slurm" run f.lua
    fake sbatch 'echo Welcome'
    refuses 1 'sbatch gave no job number, but "Welcome"' sweep "${SWEEP[@]}" backend=slurm
    [[ $(dymem sweeps --json) == '[]' ]]
}

@test "a stuck sbatch holds up no command, and an interruption cancels what it may have sent" {
    fake sbatch 'exec sleep 600'
    fake scancel ''
    cat >stuck.lua <<'END'
dymem.sweep{name = "s", base = {data = "demo"}, space = {hops = {1, 2}}, backend = "slurm", wait = false}
while not io.open("sbatch.calls") do dymem.sleep(0.01) end
io.stderr:write("sweeps: ", #dymem.sweeps(), "\n")
END
    begin run stuck.lua
    eventually grep -q 'sweeps: 1' err
    kill -TERM "$pid"
    wait "$pid" || true
    grep -qe "^--name=$(grep -o 'dymem-s-[0-9a-f]*' sbatch.calls) " scancel.calls
}

@test "a controller that does not answer is reported, and the sweep goes on without it" {
    fake sbatch 'echo "7;hub"'
    fake squeue 'echo "squeue: error: no contact" >&2; exit 1'
    fake scancel 'echo "scancel: error: no contact" >&2; exit 1'
    begin sweep "${SWEEP[@]}" backend=slurm trials=2
    eventually grep -q 's: squeue failed: no contact' err
    refuses 1 "s is stopped, but Slurm job 7 is not cancelled: scancel failed: no contact" stop s
    wait "$pid"
    run -0 dymem resume s backend=local
    is '.state == "finished"'
}
