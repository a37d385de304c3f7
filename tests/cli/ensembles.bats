# Ensembles, refitting, calibration and the hidden aspect, from the shell.

load helpers

SMALL=("train=$ROOT/share/demo/test.xml" encoder=none dim=8 hops=2 lr=0.02 epochs=2)

json() { run -0 --separate-stderr dymem "$@" --json; }

@test "an ensemble is saved, exported, explained and forked as one model" {
    json train "${SMALL[@]}" name=one
    local single=$(jq .parameters <<<"$output")
    json train "${SMALL[@]}" members=3 average=1 name=three
    holds ".parameters == 3 * $single"
    local dev=$(jq .dev <<<"$output")
    dymem export three three.safetensors
    for model in three three.safetensors; do
        dymem explain $model "The [soup] was cold" parts=true --json | jq '.[0] | [.probabilities, .attention, .parts]'
    done >explained.json
    run -0 jq -s . explained.json
    holds '.[0] == .[1] and (.[0][1] | length == 2 and all(add - 1 | fabs < 1e-5))'
    json fork three lr=0 epochs=1
    holds ".dev == $dev"
    json fork one members=2 lr=0 epochs=1
    holds ".dev.confusion == $(dymem show one --json | jq .dev.confusion)"
}

@test "members that refit learn from dev, and never answer for it" {
    # Only dev says what the word "new" means.
    { echo text,label && for i in {1..20}; do echo "good,a" && echo "bad,b"; done; } >train.csv
    { echo text,label && echo "good,a" && echo "bad,b" && for i in {1..10}; do echo "new,b" && echo "novel,a"; done; } >dev.csv
    cp dev.csv test.csv
    json train train=train.csv dev=dev.csv test=test.csv model=nbow dim=8 batch=4 lr=0.05 epochs=3 scale=1e-6 refit=2 name=refit
    holds '.test.accuracy == 100 and .dev.accuracy < 60'
    local dev=$(jq .dev.accuracy <<<"$output")
    json eval refit dev.csv
    holds ".accuracy == $dev"
    [[ $stderr == *"leave out the members of refit that learned from this file"* ]]
    ln -s dev.csv link.csv
    for on in "" on=dev.csv on=link.csv; do
        json errors refit $on
        holds ".scores.accuracy == $dev"
    done
}

@test "calibration changes no label, and lowers the error that eval shows" {
    for calibrate in false true; do
        dymem train "${SMALL[@]}" "test=$ROOT/share/demo/train.xml" model=nbow lr=1 epochs=1 calibrate=$calibrate name=$calibrate --json
    done >runs.json
    run -0 jq -s 'map(.test)' runs.json
    holds '.[0].confusion == .[1].confusion and .[1].ece < .[0].ece / 2'
    run -0 dymem eval true "$ROOT/share/demo/test.xml"
    [[ $output =~ expected\ calibration\ error\ 0\.[0-9]{3} ]]
}

@test "opposite labels in one text are scored apart, and hide_aspect gives them one answer" {
    echo text,term,label >mixed.csv
    for i in {1..20}; do
        echo "good tea $i and bad cake,tea,positive"
        echo "good tea $i and bad cake,cake,negative"
        echo "plain tea $i,tea,neutral"
    done >>mixed.csv
    for task in term category; do
        local common=(train=mixed.csv dev=mixed.csv task=$task aspect_column=term dim=8 lr=0.05 epochs=4)
        json train "${common[@]}"
        holds '.dev.opposite == {accuracy: 100, examples: 40}'
        json train "${common[@]}" hide_aspect=true name=blind-$task
        holds '.dev.opposite == {accuracy: 50, examples: 40}'
    done
    json explain blind-term "good [tea] 1 and bad [cake]"
    holds '.[0].probabilities == .[1].probabilities and .[0].attention == .[1].attention'
    run -0 dymem eval blind-term mixed.csv
    [[ $output == *"accuracy 50.0 on the 40 whose texts hold opposite labels"* ]]
}

@test "preset=best trains six members against an adversary, and lets its settings be overruled" {
    json train "train=$ROOT/share/demo/test.xml" preset=best dim=8 hidden=4 epochs=1 dropout=0.1
    holds '.settings | .members + .refit == 6 and .adversary > 0 and .dropout == 0.1 and .words_lr == 0.5'
}
