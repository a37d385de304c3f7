# A run's mistakes, and themes, from the shell.

load helpers

quick() { dymem train "${QUICK[@]}" name=first "$@" >/dev/null 2>&1; }
errors() { run -0 --separate-stderr dymem errors "$@" --json; }

write_sample() {
    cat >sample.csv <<'CSV'
text,aspect,label
Great soup and great wine but RUDE staff,soup,positive
Great soup and great wine but RUDE staff,wine,positive
Great soup and great wine but RUDE staff,staff,negative
The bread was fine and the wait staff awful,bread,neutral
The bread was fine and the wait staff awful,wait staff,negative
I didn't like the butter,butter,negative
Nothing beats the soup,soup,positive
Odd soup,soup,puzzled
CSV
}

@test "mistakes are those of the run's saved answers, the most confident first" {
    quick
    errors first rows=all
    jq -c '.examples[] | [.text, .from, .to, .gold, .label]' <<<"$output" >listed
    jq -sc '.[1:] | map(select(.label != .predicted)) | sort_by(-.probabilities[.predicted])[]
            | [.text, .from, .to, .label, .predicted]' workspace/runs/first/dev.jsonl >saved
    [[ -s saved ]]
    diff <(sort listed) <(sort saved)
    holds '.examples | map(.probabilities[.label]) | . == (sort | reverse)'
    holds '.examples | all((.attention[-1] | length) == (.words | length))'
    holds '.count == (.examples | length) and .count == ([.confusions[].count] | add)'
    holds ".scores.confusion == $(jq .dev.confusion workspace/runs/first/run.json)"

    errors first gold=Negative predicted=negative rows=3
    holds '.count == .scores.confusion[0][0] and (.examples | map(.gold == .label)) == [true, true, true]'
    errors first predicted=positive rows=0
    holds '.count == .scores.confusion[0][2] + .scores.confusion[1][2] and .examples == []'
    run -0 dymem errors first rows=1
    [[ $output == 'first on dev: '*' mistakes in '*'aspect-blind'*'1. gold '*'(0.'*' more; rows='* ]]
}

@test "slices keep what they say, and blind is the best of one answer a text" {
    quick
    write_sample
    errors first on=sample.csv
    holds '.scores.examples == 7 and .slice == null and .skipped == {"label not in training": 1}'
    holds '.opposite.examples == 3 and (.opposite.blind | round) == 67 and (.scores.blind | round) == 71'
    holds ".scores.f1 == $(dymem eval first sample.csv --json | jq .f1)"
    for case in 'word=rude:3' 'word=but:3' "word=n't,beats:2" 'word=wait staff:2' 'aspect=*STAFF,wine:3' \
        'aspect=staff:1' 'length=4:1' 'length=..6:2' 'length=9..:2' 'opposite=true:3' 'word=absent:0'; do
        errors first on=sample.csv "${case%:*}"
        holds ".slice.examples == ${case#*:}" || { echo "$case" && false; }
    done
    errors first on=sample.csv opposite=true aspect=soup,wine
    holds '.slice.examples == 2 and .slice.blind == 100'
}

@test "an exported or live run's dev examples are drawn again, unless the file has changed" {
    cp "$ROOT/share/demo/train.xml" data.xml
    dymem train train=data.xml epochs=1 dim=16 name=first >/dev/null 2>&1
    dymem export first model.safetensors >/dev/null
    errors first
    saved=$(jq -c 'del(.run, .skipped)' <<<"$output")
    errors model.safetensors
    [[ $(jq -c 'del(.run, .skipped)' <<<"$output") == "$saved" ]]

    "$DYMEM" train train=data.xml "${ENDLESS[@]:1}" name=live >/dev/null 2>&1 3>&- &
    eventually grep -qs '"training"' workspace/runs/live/live.json
    dymem pause live
    eventually dymem errors live >/dev/null
    errors live
    dymem stop live
    wait $!
    holds ".scores.examples == $(jq .scores.examples <<<"$saved")"

    echo >>data.xml
    refuses 1 'has changed since' errors model.safetensors
    rm data.xml
    refuses 1 'give on=FILE' errors model.safetensors
    errors first
}

@test "without positive and negative, any two labels are opposite" {
    write_sample
    sed -i 's/positive/up/; s/negative/down/; s/neutral/level/' sample.csv
    dymem train train=sample.csv dev=sample.csv epochs=1 dim=8 name=first >/dev/null 2>&1
    errors first
    holds '.opposite.examples == 5 and .opposite.blind == 60'
}

@test "many labels are listed, and messages have no aspects" {
    echo text,label >topics.csv
    for i in {1..120}; do echo "about thing$((i % 12)) $i,topic$((i % 12))"; done >>topics.csv
    dymem train train=topics.csv model=nbow epochs=1 dim=8 lr=0 name=first >/dev/null 2>&1
    errors first
    holds '.opposite == null and (.scores | has("blind") | not) and .count > 0'
    run -0 dymem errors first
    [[ $output == *'mistakes  gold'* ]]
    refuses 2 'no aspects' errors first opposite=true
}

@test "wrong options and damaged answers are refused" {
    quick
    refuses 2 'negative, neutral, positive' errors first gold=happy
    refuses 2 'length is in words' errors first length=9..3
    refuses 2 'empty word' errors first word=a,,b
    refuses 2 'whole number' errors first rows=-1
    printf 'text,aspect,label\nOdd soup,soup,puzzled\n' >odd.csv
    refuses 1 "none of the model's labels" errors first on=odd.csv
    sed -i '2s/"to": *[0-9]*/"to": 9999/' workspace/runs/first/dev.jsonl
    refuses 1 'is damaged' errors first
}

@test "Lua gets the same value" {
    quick
    echo 'local e = dymem.errors{"first", opposite = true, rows = 2} print(e.count, #e.examples)' >script.lua
    errors first opposite=true
    [[ $(dymem run script.lua) == "$(jq .count <<<"$output")"$'\t2' ]]
}

@test "the theme is remembered, and DYMEM_THEME overrides it" {
    [[ $(dymem theme) == auto ]]
    dymem theme safe-light
    [[ $(dymem theme) == safe-light && $(DYMEM_THEME=dark dymem theme) == dark ]]
    [[ $(dymem doctor --json | jq -r .theme) == safe-light ]]
    refuses 2 'not one of' theme pink
    echo '{' >workspace/theme.json
    [[ $(dymem theme) == auto ]]
}
