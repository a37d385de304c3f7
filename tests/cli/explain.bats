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

@test "saliency is called so, and attention is not" {
    dymem train "${QUICK[@]}" model=lstm hidden=8 name=lstm >/dev/null 2>&1
    dymem train "${QUICK[@]}" name=holo >/dev/null 2>&1
    run -0 dymem explain lstm 'Nice [place]'
    [[ ${lines[-1]} == *"gradient saliency"* && $output != *"prior paths"* ]]
    run -0 dymem explain holo 'Nice [place]'
    [[ $output != *saliency* ]]
}
