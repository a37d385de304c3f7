# Listing runs, comparing two, and repeating one.

load helpers

quick() { dymem train "${QUICK[@]}" "$@" >/dev/null 2>&1; }
names() { dymem runs "$@" --json | jq -r '[.[].run] | join(" ")'; }

@test "runs filters, sorts, and shows only the settings that differ" {
    quick name=a-10 lr=0.01
    quick name=a-9 lr=0 model=memnn
    quick name=b lr=0.003
    dymem note b 'Second try'
    run -0 dymem runs
    [[ ${lines[0]} =~ \ test\ F1\ +model\ +lr\ +epoch\  ]]
    run -0 dymem runs model=holo
    [[ ${lines[0]} =~ \ test\ F1\ +lr\ +epoch\  && ${#lines[@]} == 3 ]]
    [[ $(names sort=run) == 'a-9 a-10 b' && $(names sort=-lr) == 'a-10 b a-9' ]]
    [[ $(names 'lr>0' 'lr<=0.003') == b && $(names 'model!=h*,tensor') == a-9 ]]
    [[ $(names second) == b && $(names state=failed) == '' ]]
    run -0 dymem runs sort=dev --json
    holds 'map(.dev.f1) | . == (sort | reverse) and .[0] > .[2]'
    refuses 2 'modle is no setting' runs modle=holo
    refuses 2 'needs a value' runs 'dev>'
    refuses 2 'is not a filter' runs 'dev=>3'
}

@test "compare agrees with each run's own scores and answers" {
    quick name=good lr=0.01
    quick name=idle lr=0 model=memnn
    run -0 dymem compare good idle --json
    holds '.settings == {model: ["holo", "memnn"], lr: [0.01, 0]} and .p < 0.001'
    for side in 0 1; do
        own=$(dymem show "$(jq -r ".runs[$side]" <<<"$output")" --json | jq '.dev | del(.loss, .opposite)')
        holds ".scores[$side] == $own"
    done
    holds '.only_right[0] - .only_right[1] == ((.scores[0].accuracy - .scores[1].accuracy) * .scores[0].examples / 100 | round)'
    differing=$(paste <(jq .predicted workspace/runs/good/dev.jsonl) \
        <(jq .predicted workspace/runs/idle/dev.jsonl) | awk '$1 != $2' | wc -l)
    holds "(.disagreements | length) == $differing"
    run -0 dymem compare idle good rows=2
    [[ ${lines[0]} == 'good leads idle, '*': significant '* && ${lines[-2]} == *\[*\]* ]]
    [[ ${lines[-1]} == "rows=$differing lists them all" ]]
    run -0 dymem compare good good
    [[ ${lines[0]} == *'ties with'*'(p = 1)' && ${lines[-1]} == 'they agree on every example' ]]
}

@test "runs leaves out what only follows from a model, and rounds; a CSV of results does neither" {
    quick name=a model=holo lr=0.0031234567890123
    quick name=b model=lstm hidden=4
    run -0 dymem runs
    [[ ${lines[0]} =~ \ model\ +hidden\ +lr\ +epoch\  && ${lines[1]} == *' 0.00312346 '* ]]
    dymem export a,b results.csv what=results
    grep -q ,scale, results.csv
    grep -q ,0.0031234567890123, results.csv
}

@test "a run's report names its encoder, if its model has one, and its members" {
    quick name=a model=holo encoder=bilstm hidden=4 members=2
    quick name=b model=nbow encoder=bilstm
    dymem show a | grep -E '^model +holo · encoder bilstm · 2 members$'
    dymem show b | grep -E '^model +nbow$'
}

@test "compare gives files by name, and with their folders only if it must" {
    mkdir other && printf 'bad\t-2\n' | tee one.tsv two.tsv >other/one.tsv
    quick name=a lexicons=one.tsv
    quick name=b lexicons=two.tsv
    quick name=c lexicons=other/one.tsv
    dymem compare a b | grep -E '^lexicons +one.tsv +two.tsv$'
    dymem compare a c | grep -E '^lexicons +/.*/one.tsv +/.*/other/one.tsv$'
}

@test "runs with different dev examples are compared only on a file" {
    quick name=one
    quick name=two seed=2
    refuses 1 'different dev examples' compare one two
    dymem export two two.safetensors
    refuses 1 'no saved answers on dev' compare one two.safetensors
    run -0 dymem compare one two.safetensors on=demo --json
    holds ".scores[1].confusion == $(dymem eval two demo --json | jq .confusion)"
    holds ".scores[0].confusion == $(dymem eval one demo --json | jq .confusion)"
    sed -i '$d' workspace/runs/one/dev.jsonl
    refuses 1 'cut short' compare one one
    train_dag
    refuses 1 'cannot be compared' compare one dag on=demo
}

@test "the command that show prints makes the same model again" {
    file="it's \$(touch made) *.xml"
    cp "$ROOT/share/demo/test.xml" "$file"
    dymem train "train=$file" model=tensor preset=paper epochs=1 dim=8 dropout=0.1 lr=0.0012345678901 \
        seed=7 name=first >/dev/null 2>&1
    run -0 dymem show first --json
    command=$(jq -r .command <<<"$output") hash=$(jq -r .checksums.train <<<"$output")
    [[ $command != *batch=* ]]
    run -0 dymem show first
    [[ $output == *"$command"*"train hash  $hash"*"$(dymem --version)"* ]]
    mkdir elsewhere
    (cd elsewhere && PATH=${DYMEM%/*}:$PATH sh -c "$command name=again" >/dev/null 2>&1)
    cmp workspace/runs/{first,again}/model.safetensors
    [[ ! -e elsewhere/made ]]
}

@test "so does a fork's, on other data with its parent's dev file" {
    cp "$ROOT/share/demo/test.xml" other.xml
    dymem train "train=$ROOT/share/demo/train.xml" dev=other.xml epochs=1 dim=8 name=parent >/dev/null 2>&1
    dymem fork parent train=other.xml dev=other.xml lr=0.01 name=child >/dev/null 2>&1
    command=$(dymem show child --json | jq -r .command)
    [[ $command == 'dymem fork parent '* && $command != *dim=* ]]
    PATH=${DYMEM%/*}:$PATH sh -c "$command name=again" >/dev/null 2>&1
    cmp workspace/runs/{child,again}/model.safetensors
}

@test "a group is one row of a table: the mean and deviation of its runs" {
    run -0 --separate-stderr dymem train "${QUICK[@]}" seeds=3 name=trio
    quick name=lone model=memnn
    run -0 dymem runs group=trio --json
    read -r mean deviation < <(jq -r 'map(.test.f1) | (add / 3) as $m |
        "\($m) \(map((. - $m) * (. - $m)) | add / 2 | sqrt)"' <<<"$output")
    dymem export trio,lone table.md
    [[ $(wc -l <table.md) == 4 ]]
    grep "^| trio | holo | 3 | .* | $(printf '%.1f ± %.1f' "$mean" "$deviation") |" table.md
    [[ $(names sort=model) == 'trio.1 trio.2 trio.3 lone' ]]
}
