# Shared set-up for the shell and screen tests. Each test gets its own folder, which is its working
# directory and holds its workspace. A file that defines its own setup or teardown calls these.

bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
DYMEM=${DYMEM:-$ROOT/build/dymem}

# The settings of a run that takes a moment, and of one that goes on until it is stopped.
QUICK=(data=demo encoder=none epochs=2 dim=16)
ENDLESS=(data=demo encoder=none epochs=1000 patience=0 dim=16 speed=4000)

common_setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export DYMEM_WORKSPACE=$PWD/workspace HOME=$PWD LC_ALL=C.UTF-8 INPUTRC=/dev/null
    unset NO_COLOR COLORTERM COLORFGBG DYMEM_THEME DYMEM_DATA XDG_DATA_HOME XDG_CACHE_HOME
    unset XDG_CONFIG_HOME DYMEM_INIT
    # Reports go to files, so that none is mistaken for an expected failure or lost with a screen.
    local report=log_path=$BATS_TEST_TMPDIR/sanitizer
    export ASAN_OPTIONS=$report UBSAN_OPTIONS=$report:print_stacktrace=1 TSAN_OPTIONS=$report
}

common_teardown() {
    ! cat "$BATS_TEST_TMPDIR"/sanitizer.* 2>/dev/null
}

setup() { common_setup; }
teardown() { common_teardown; }

dymem() { "$DYMEM" "$@"; }

# eventually COMMAND...: waits for the command to succeed.
eventually() {
    local deadline=$((SECONDS + ${DYMEM_SANITIZE:+60 + }20))
    until "$@"; do
        ((SECONDS < deadline)) || { echo "never happened: $*" >&2 && return 1; }
        sleep 0.03
    done
}

# holds FILTER: the JSON in $output satisfies the jq filter.
holds() { jq -e "$1" <<<"$output" >/dev/null; }

# refuses STATUS TEXT ARG...: dymem exits with that status, prints nothing, and the last line on its
# stderr is an error that contains the text.
refuses() {
    run "-$1" --separate-stderr dymem "${@:3}"
    [[ -z $output && ${stderr_lines[-1]} == "dymem: "*"$2"* ]] || { echo "$stderr" && return 1; }
}

# Trains a dag-lstm named dag, on a lexicon with a path of each kind.
train_dag() {
    printf 'very good\t2.5\t40\t3\nnot very good\t-1.25\t2\t7\nthe soup\t0.1\t9\t8\n' >pmi.txt
    printf 'lovely\t4\nbland\t-1\n' >manual.txt
    printf 'text,label\n' >texts.csv
    for i in {1..12}; do printf 'very good %d,positive\nbland %d,negative\n' "$i" "$i"; done >>texts.csv
    dymem train model=dag-lstm train=texts.csv lexicons=pmi.txt,manual.txt epochs=1 dim=8 hidden=8 \
        name=dag >/dev/null 2>&1
}
