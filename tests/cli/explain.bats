# What explain draws for models without attention.

load helpers

@test "dag-lstm's paths lie under their words, with their priors and trust" {
    train_dag
    text='the soup was not very good but lovely'
    run -0 dymem explain dag "$text" --json
    trust=$(jq '.[0].paths[] | select(.words == [3, 3]) | .trust * 100 | round' <<<"$output")
    run -0 dymem explain dag "$text"
    [[ $output == *"P+2 "* && $output == *"M+1 "* && $output == *"prior paths: "* ]]
    [[ ${lines[-3]} == ╰┄*┄╯ ]]
    before=${lines[0]%%not*} through=${lines[0]%% but*}
    lane=$(grep -F "P-1 $trust%" <<<"$output")
    [[ ${lane:${#before}:1} == ╰ && ${lane:${#through}-1:1} == ╯ ]]
    run -1 grep -P '[^\x20-\x7e]' <(LC_ALL=C dymem explain dag "$text")
}

@test "a model of whole messages passes over the marks of a term" {
    train_dag
    run -0 dymem explain dag 'the [soup] was bland' --json
    [[ $output == "$(dymem explain dag 'the soup was bland' --json)" ]]
}

@test "saliency is called so, and attention is not" {
    dymem train "${QUICK[@]}" model=lstm hidden=8 name=lstm >/dev/null 2>&1
    dymem train "${QUICK[@]}" name=holo >/dev/null 2>&1
    run -0 dymem explain lstm 'Nice [place]'
    [[ ${lines[-1]} == *"gradient saliency"* && $output != *"prior paths"* ]]
    run -0 dymem explain holo 'Nice [place]'
    [[ $output != *saliency* ]]
}

@test "several models are set word under word, and one that cannot answer says why" {
    dymem train "${QUICK[@]}" name=holo >/dev/null 2>&1
    dymem train "${QUICK[@]}" model=memnn name=memnn >/dev/null 2>&1
    printf 'text,aspect,label\n' >reviews.csv
    for i in {1..9}; do printf 'good %d,food,positive\nslow %d,service,negative\n' "$i" "$i"; done >>reviews.csv
    dymem train train=reviews.csv task=category epochs=1 dim=8 name=kinds >/dev/null 2>&1
    train_dag
    text='Nice [place] but the [burgers] were awful'
    run -0 dymem explain holo,memnn "$text" method=leave-one-out
    [[ $(grep were <<<"$output" | awk '{ print index($0, "were") }' | uniq -c | awk '{ print $1 }') == 4 ]]
    run -0 dymem explain holo,kinds,dag "$text" --json
    holds '[.[] | select(.run == "kinds") | .objection | test("no category")] == [true, true]'
    holds '[.[] | select(.run != "kinds") | .label | type] == ["string", "string", "string"]'
    holds '[.[].words] | unique | length == 1'
    run -0 dymem explain holo "$text" hop=all parts=true
    [[ $output == *"hop 2 "* && $output == *" correlation "* && $output == *" distance "* ]]
    refuses 1 'no category "place"' explain kinds "$text"
    refuses 2 'not one of attention' explain holo "$text" method=magic
    refuses 1 nobody explain holo,nobody "$text"
}
