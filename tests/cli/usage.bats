# The shell's side of every command: arguments, streams, exit statuses and signals.

load helpers

@test "--version and --help need no workspace" {
    export DYMEM_WORKSPACE=/dev/null/none
    run -0 dymem --version
    [[ $output =~ ^dymem\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
    run -0 dymem --help
    [[ $output == *"explain [RUNS] TEXT"* ]]
    run -0 dymem train --help
    [[ $output == *dropout* ]]
}

@test "help knows settings and keys" {
    run -0 dymem help hops
    [[ $output == *"1 to 16"* ]]
    run -0 dymem help keys --json
    holds '.keys | any(.name == "F2")'
    refuses 2 "did you mean dropout?" help droput
}

@test "the reference page is up to date" {
    dymem help reference | diff -u "$ROOT/share/doc/reference.md" -
}

@test "wrong usage exits with 2 and one line" {
    refuses 2 "did you mean train?" trian
    refuses 2 "did you mean epochs?" train data=demo epohcs=2
    refuses 2 "--epochs needs a value" train --epochs
    refuses 2 "missing FILE; usage: data FILE" data
    refuses 2 "unexpected extra" doctor extra
    refuses 2 "did you mean rows?" data demo row=true
    refuses 2 "rows must be true or false" data demo rows=maybe
    refuses 2 "needs a run's name" explain "Nice [place]"
    refuses 2 "needs a run's name (runs lists them), and then FILE" export holo-1
    refuses 2 "did you mean remove?" delete holo-1
    refuses 2 "did you mean lr?" train demo learning_rate=0.1
    refuses 2 "did you mean batch?" train demo batch_size=8
    refuses 2 "unexpected demo" train demo train=other.csv
    refuses 2 "only in the workbench" view runs
    refuses 2 "needs a terminal"
}

@test "a failure exits with 1" {
    refuses 1 "missing.csv" train train=missing.csv
    refuses 1 "no run is named absent" show absent
}

@test "train takes a file, a data set's name or standard input as its argument" {
    printf 'text,label\n' >few.csv
    printf 'good %d,yes\nbad %d,no\n' {1..20} >>few.csv
    for source in few.csv -; do
        run -0 --separate-stderr dymem train "$source" epochs=1 dim=4 --json <few.csv
        holds '.examples.train + .examples.dev == 20'
    done
    run -0 --separate-stderr dymem train demo epochs=1 dim=4 name=mine --json
    holds '.settings.data == "demo"'
    refuses 1 "to label a sentence, use explain" predict mine "Nice [place]."
}

@test "an argument that is not UTF-8 is refused" {
    refuses 2 "not valid UTF-8" explain run $'caf\xe9 [x]'
    refuses 2 "not valid UTF-8" train $'name=\xff'
}

@test "control characters in a message never reach the terminal" {
    refuses 1 "a␛[2J␊b" train $'train=a\e[2J\nb'
}

@test "--key value, --key=value, bare flags and workspace= all work" {
    run -0 --separate-stderr dymem --json train --data demo --epochs=1 --hop-transform --dim 16 \
        name=mine workspace=elsewhere
    holds '.run == "mine" and .settings.hop_transform and .settings.dim == 16 and .epochs == 1'
    run -0 dymem runs --workspace elsewhere --json
    holds 'map(.run) == ["mine"]'
    run -0 dymem runs --json
    holds '. == []'
}

@test "a fault of the file system is never taken for an interruption" {
    # The workspace's path is just short enough, and its runs' are too long.
    local deep=$PWD/$(printf '%0200d/' {1..21})
    refuses 1 "File name too long" train "${QUICK[@]}" "workspace=${deep::4080}"
}

@test "figures go to stdout and notes to stderr, with no escapes in either" {
    TERM=xterm-256color dymem train "${QUICK[@]}" name=quick >out 2>err
    grep -q '^quick finished.*dev macro-F1' out
    grep -Eq '^positive( +[0-9]+){3} +[0-9.]+$' out
    grep -q '^quick started' err
    dymem explain quick Nice [place] but price=quality is zzqx >>out
    grep -Eq '^place .*\[place\].* zzqx°.* (positive|negative|neutral) ' out
    LC_ALL=C dymem show quick >ascii
    grep -q 'epoch$' ascii
    run -1 grep -P '[^\x20-\x7e]' ascii
    run -1 grep $'[\e\r]' out err
}

@test "data describes a data set, or prints a line of JSON for each example" {
    count=$(dymem data demo --json | jq .examples)
    [[ $(dymem data demo --rows | jq -c 'select(.text and .label)' | wc -l) == "$count" ]]
    ((count > 1000))
    run -0 dymem data "$ROOT/share/demo/train.xml" "test=$ROOT/share/demo/train.xml" --json
    holds '.shared["train/test"] == .texts'
}

@test "data names the columns that it took, and each label's share" {
    printf 'Title;Review Text;Rating\na;Fine;5\nb;Good;5\nc;Poor;1\n' >stars.csv
    run -0 dymem data stars.csv
    [[ $output == *'text "Review Text" · label "Rating" · unused Title'* ]]
    grep -E '^5 +2 +66\.7%$' <<<"$output"
}

@test "a dev set that is tiny, or lacks a label, draws a warning from a run and from a sweep" {
    { echo text,label && printf 'fine %d,good\n' {1..7} && printf 'poor %d,bad\n' {1..7}; } >tiny.csv
    echo 'nice,godo' >>tiny.csv
    run -0 dymem train tiny.csv dim=4 epochs=1
    [[ $output == *"dev is so small"* && $output == *'no example of the label "godo"'* ]]
    run -0 dymem sweep tiny.csv model=nbow,dag-lstm dim=4 hidden=4 epochs=1 finalists=0
    [[ $output == *"dev is so small"* ]]
}

@test "doctor adds the terminal's facts" {
    run -0 dymem doctor --json
    holds '.blas_core and .terminal == "none" and .charset == "UTF-8"'
}

@test "a failed write to stdout is a failure" {
    run -1 bash -c '"$0" doctor >/dev/full' "$DYMEM"
    [[ $output == "dymem: cannot write the output: "* ]]
}

has_an_epoch() { grep -qs dev_f1 "$DYMEM_WORKSPACE/runs/$1"/*.jsonl; }

@test "SIGINT, SIGTERM and SIGHUP stop the run and save it" {
    for signal in INT TERM HUP; do
        env --default-signal "$DYMEM" train "${ENDLESS[@]}" "name=$signal" --json >out 2>err 3>&- &
        eventually has_an_epoch $signal
        kill -$signal $!
        status=0
        wait $! || status=$?
        [[ $status == 1 && $(jq -r .state out) == stopped ]]
        dymem explain $signal "Nice [place]"
    done
}

@test "a reader that leaves early is no cause for a message" {
    run -0 bash -c '{ sleep 0.2; "$0" help reference; } | true' "$DYMEM"
    [[ -z $output ]]
    run -0 bash -c '"$0" data demo rows=true | head -c 1 >/dev/null' "$DYMEM"
    [[ -z $output ]]
}
