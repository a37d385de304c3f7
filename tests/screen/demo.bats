# The first run, for a user who has fetched GloVe.

load tmux

@test "the demo takes GloVe once it has been fetched" {
    mkdir vectors
    printf 'the 0.1 0.2 0.3\npizza 0.3 0.2 0.1\n' >vectors/glove.txt
    jq --arg sum "$(sha256sum <vectors/glove.txt | cut -c 1-64)" --argjson bytes "$(wc -c <vectors/glove.txt)" \
        '.entries.glove.files[0] += {path: "vectors/glove.txt", sha256: $sum, bytes: $bytes}' \
        "$ROOT/share/catalogue.json" >catalogue.json
    export DYMEM_CATALOGUE=$PWD/catalogue.json DYMEM_DATA=$PWD
    shell 120 36
    launch
    shows 'epoch +[0-9]+/[0-9]+ '
    press C-c
    shows 'stopped after'
    run -0 dymem show holo-1 --json
    holds '.coverage > 0 and (.settings | .dim == 3 and .rare > 0)'
}
