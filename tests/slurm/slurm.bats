# Sweeps on a real Slurm, which ./cluster provides: `make test-slurm`.

load ../cli/helpers

# Trials take about a third of a second, nearly all of it asleep.
SWEEP=(train=../texts.csv model=nbow dim=8 epochs=2 speed=300 'lr=0.001..0.1' search=random
    prune=none finalists=1 final_seeds=1)

# A real time limit takes most of a minute to come, so that sweep runs beside the other tests.
setup_file() {
    [[ ${SLURM_CONF:-} == */dymem-slurm.*/slurm.conf ]] || { echo "run make test-slurm" && return 1; }
    export FILES=$BATS_FILE_TMPDIR
    mkdir "$FILES/here" && cd "$FILES/here"
    echo text,label >../texts.csv
    for i in {1..30}; do printf 'good %d,positive\nbad %d,negative\n' "$i" "$i"; done >>../texts.csv
    limited() { dymem sweep "${SWEEP[@]}" backend=slurm detach=true workspace="$FILES/limits" "$@"; }
    limited name=short speed=30 trials=1000 workers=1 walltime=1m 2>/dev/null >/dev/null
    limited name=long speed=1 trials=2 workers=1 walltime=1m 2>/dev/null >/dev/null
}

setup() {
    common_setup
    SWEEP[0]=train=$FILES/texts.csv
}

teardown() {
    [[ -z ${submitter:-} ]] || kill "$submitter" 2>/dev/null || true
    [[ -n ${BATS_TEST_COMPLETED:-} ]] || { squeue --all --states=all && tail -n 20 workspace/sweeps/*/slurm/*.log ./*.err; } || true
    dymem stop s 2>/dev/null || true
    [[ -z ${job:-} ]] || scancel --quiet "$job"
    common_teardown
}

# submit OPTION...: detaches the sweep s, and sets $job.
submit() {
    run -0 --separate-stderr dymem sweep "${SWEEP[@]}" name=s backend=slurm detach=true --json "$@"
    job=$(jq -er .slurm.job <<<"$output")
}

# await OPTION...: the same, with a submitter that waits. Jobs in the background ignore SIGINT.
await() {
    env --default-signal=INT "$DYMEM" sweep "${SWEEP[@]}" name=s backend=slurm --json "$@" >s.json 2>s.err 3>&- &
    submitter=$!
    eventually grep -q 'as Slurm job' s.err
    job=$(dymem show s --json | jq -er .slurm.job)
}

submitter_exits() {
    local status=0
    eventually eval "! kill -0 $submitter 2>/dev/null"
    wait "$submitter" || status=$?
    submitter= output=$(<s.json)
    [[ $status == "$1" ]]
}

sweep_is() { dymem show "${2:-s}" --json | jq -e "$1" >/dev/null; }
tasks() { squeue --all --noheader --array --states=all --jobs="$job" --format="$1" | sort | xargs; }
tasks_are() { [[ $(tasks %T | xargs -n1 | uniq) == "$1" ]]; }
has_left() { [[ -z $(squeue --all --noheader --jobs="$job") ]]; }

# Slurm makes a requeued task wait for two minutes, and refuses it in the second in which it ended.
hurry() {
    eventually tasks_are PENDING
    sleep 1.1
    scontrol update JobId="$job" StartTime=now
}

# The trials in $output are those of an unbroken sweep.
matches_local() {
    local course='[.trials[] | [.trial, .state, .settings, .score]], .best.score'
    diff <(jq "$course" <<<"$output") \
        <(dymem sweep "${SWEEP[@]}" speed=0 jobs=1 "$@" --json 2>/dev/null | jq "$course")
}

@test "the cluster listens on loopback alone" {
    for port in $(sed -n 's/^Slurm.*Port=//p' "$SLURM_CONF"); do
        listeners=$(awk -v port="$(printf ':%04X$' "$port")" '$2 ~ port && $4 == "0A" { print $2 }' /proc/net/tcp*)
        [[ $listeners == 0100007F:???? ]]
    done
}

@test "an array of workers runs a sweep, and the submitter reports it" {
    await workers=3 trials=12
    submitter_exits 0
    holds '.state == "finished" and .slurm.ended and (.trials | length) == 12'
    grep -q 'leads with' s.err
    dymem show "$(jq -r .best.run <<<"$output")" >/dev/null
    matches_local trials=12
    eventually has_left
    [[ $(tasks %K) == '1 2 3' && $(tasks %T) == *COMPLETED* && $(tasks %T) != *FAILED* ]]
}

@test "options reach Slurm, from the shell and from Lua; stop and remove cancel" {
    submit partition=closed workers=2 walltime=90m gpus=1 cpus=3 memory=2G account=lab \
        "sbatch=--nice=7 --comment='two words'"
    holds '.state == "queued"'
    [[ $(tasks '%P,%l,%b,%c,%m,%a,%y,%k' | cut -d' ' -f1,2) == 'closed,1:30:00,gres'?'gpu:1,3,2G,lab,7,two words' ]]
    dymem stop s
    tasks_are CANCELLED
    sweep_is '.state == "stopped"'

    cat >submit.lua <<'END'
local sweep = dymem.sweep{name = "t", base = {train = arg[1]}, space = {dim = {8, 16}},
  backend = "slurm", partition = "closed", workers = 1, walltime = "1-02:00:00", detach = true,
  sbatch = {"--comment=$(touch hacked) 'x'"}}
print(sweep.slurm.job)
END
    job=$(dymem run submit.lua "$FILES/texts.csv" 2>/dev/null)
    [[ $(squeue --noheader --jobs="$job" --format='%l %k') == "1-02:00:00 \$(touch hacked) 'x'" ]]
    dymem remove t
    tasks_are CANCELLED
}

@test "a requeued worker, and a pre-empted one, lose and repeat nothing" {
    await workers=1 trials=1000 speed=100 partition=spare cpus=8 jobs=1
    eventually sweep_is '.tried >= 2'
    scontrol requeue "${job}_1"
    eventually sweep_is '.state == "queued"'
    tried=$(dymem show s --json | jq .tried)
    hurry
    eventually sweep_is ".tried > $tried"

    sbatch --cpus-per-task=9 --output=/dev/null --wrap=true
    eventually sweep_is '.state == "queued"'
    trials=$(($(dymem show s --json | jq .tried) + 1))
    dymem resume s trials=$trials detach=true 2>&1 >/dev/null | grep "has Slurm job $job already"
    hurry
    submitter_exits 0
    holds '[.trials[].attempt] | max > 1'
    [[ $(grep -c 'train and' "workspace/sweeps/s/slurm/${job}_1.log") == 3 ]]
    matches_local trials=$trials
}

@test "Ctrl-C cancels the array, and resume submits the like again" {
    await workers=2 trials=1000 memory=100M
    eventually sweep_is '.tried >= 3'
    kill -INT "$submitter"
    submitter_exits 1
    eventually tasks_are CANCELLED
    sweep_is '.state == "interrupted"'

    trials=$(($(dymem show s --json | jq .tried) + 2))
    run -0 --separate-stderr dymem resume s trials=$trials --json
    holds ".state == \"finished\" and .slurm.job != \"$job\" and .slurm.workers == 2 and .slurm.memory == \"100M\""
    matches_local trials=$trials
}

@test "new options replace the array, unless Slurm refuses them; stop ends its workers" {
    submit workers=1 partition=closed trials=1000
    refuses 1 'nvalid partition' resume s partition=nowhere
    tasks_are PENDING
    run -0 --separate-stderr dymem resume s partition=main detach=true --json
    tasks_are CANCELLED
    job=$(jq -r .slurm.job <<<"$output")
    eventually sweep_is '.workers == 1'
    SQUEUE_PARTITION=closed SCANCEL_PARTITION=closed dymem stop s
    sweep_is '.state == "stopped" and .workers == 0'
    eventually has_left
}

@test "whichever worker finishes the sweep cancels the pending tasks" {
    submit workers=3 partition=closed trials=2 speed=0
    dymem worker s
    tasks_are CANCELLED
}

@test "a refusal, and the death of every worker, are explained" {
    refuses 1 'sbatch failed: invalid partition specified: nowhere' \
        sweep "${SWEEP[@]}" name=s backend=slurm partition=nowhere
    [[ ! -e workspace/sweeps/s ]]

    cp "$FILES/texts.csv" gone.csv
    await train=gone.csv workers=2 sbatch=--hold
    eventually grep -q 'is pending: JobHeldUser' s.err
    rm gone.csv
    scontrol release "$job"
    submitter_exits 1
    [[ $(tail -n 1 s.err) == *"(FAILED); $PWD/workspace/sweeps/s/slurm/${job}_"?".log says: "*gone.csv* ]]
}

@test "a watcher learns that a detached sweep's array has gone" {
    submit partition=closed
    scancel "$job"
    dymem show s | grep -q "job $job has no worker left (CANCELLED)"
    sweep_is '.state == "interrupted"'
}

@test "paths stay data" {
    for odd in $'-a \'b\' "c" $(touch hacked) `touch hacked`; %j %%\n#SBATCH --hold' 'back\slash\\%j'; do
        mkdir -p -- "$odd"
        cp -- "$DYMEM" "$odd/dymem"
        ln -s -- "$ROOT/share" "$odd/share"
        run -0 --separate-stderr "./$odd/dymem" sweep "${SWEEP[@]}" name=s speed=0 trials=2 \
            backend=slurm workers=1 "account=$odd" "workspace=$odd/w" --json
        holds '.state == "finished"'
        job=$(jq -r .slurm.job <<<"$output")
        [[ $(squeue --noheader --states=all --jobs="$job" --format=%a) == "${odd,,}" ]]
        grep -q 'train and' -- "$odd"/w/sweeps/s/slurm/*.log
    done
    [[ -z $(find . -name hacked) ]]
}

@test "hosts' clocks need not agree" {
    # Files keep their true times, as a file server's would.
    shifted() { NO_FAKE_STAT=1 FAKE_UTIME=1 DONT_FAKE_MONOTONIC=1 faketime -f "$1" "$DYMEM" "${@:2}"; }
    [[ -z $DYMEM_SANITIZE ]] || skip "faketime and the sanitizers both want to be loaded first"
    submit workers=1 trials=1000
    eventually sweep_is '.workers == 1'
    shifted +2h worker s jobs=1 3>&- &
    shifted -2h worker s jobs=1 3>&- &
    eventually sweep_is '.workers == 3 and .tried > 12'
    shifted +2h show s --json | jq -e '.workers == 3 and all(.trials[]; .attempt == 1)'
    dymem stop s
    wait
}

@test "at its time limit a worker queues again, unless it ended no trial" {
    export DYMEM_WORKSPACE=$FILES/limits
    job=$(dymem show short --json | jq -r .slurm.job)
    eventually tasks_are PENDING || eventually tasks_are PENDING || eventually tasks_are PENDING
    trials=$(dymem show short --json | jq .tried)
    dymem resume short trials="$trials" detach=true
    hurry
    eventually sweep_is '.state == "finished"' short
    output=$(dymem show short --json)
    matches_local trials="$trials"

    eventually sweep_is '.state == "interrupted"' long
    sweep_is '.slurm.error | contains("resume with a longer walltime")' long
}
