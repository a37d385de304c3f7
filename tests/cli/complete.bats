# What the shells' completion is told. tests/install/installed.bats presses Tab in the shells themselves.

load helpers

# offers LINE [VALUE...]: exactly those may end the line.
offers() {
    run -0 dymem --complete "$1"
    diff <(printf '%s\n' "${@:2}" | sort) <(sort <<<"$output")
}

@test "commands, settings and values are completed, and no workspace is made" {
    offers 'dymem tr' train
    offers 'dymem --json swe' sweep sweeps
    offers 'dymem train data=demo mod' model=
    offers 'dymem train dem' demo
    offers 'dymem train model=t' tensor td-lstm
    offers 'dymem train --mod' --model
    offers 'dymem train --model t' tensor td-lstm
    offers 'dymem train --hop-transform=t' true
    offers 'dymem --v' --version
    offers 'dymem help drop' dropout
    [[ ! -e workspace ]]
}

@test "paths are completed however they are quoted, but none with a control character" {
    mkdir 'my data'
    touch 'my data/'{a.csv,$'b\e[2J.csv',$'c\nd.csv'}
    offers 'dymem train train=my' 'my data/'
    offers 'dymem train train=my\ data/' 'my data/a.csv'
    offers 'dymem data "my data/' 'my data/a.csv'
    offers "dymem --workspace 'my" 'my data/'
}

@test "runs are completed from the workspace that the line names" {
    cp -r "$ROOT/tests/cli/workspace-1" old
    offers 'dymem show workspace=old te' terms
    offers 'dymem --workspace old remove terms,k' terms,killed
}

@test "a line that makes no sense has no completion" {
    for line in '' dymem 'dymem trian ' 'dymem trian --a --b ' 'dymem # x' $'dymem \xff \xff' \
        'dymem train =' 'dymem model=' 'dymem train --none '; do
        offers "$line"
    done
}
