# Decks, as `talk check=true` reads them and gets their models ready.

load helpers

# deck LINE...: after two lines of its own, so the first of these is line 3.
deck() {
    printf '%s\n' 'local talk = require "dymem.talk"' \
        'local quick = { data = "demo", encoder = "none", epochs = 1, dim = 8 }' "$@" >deck.lua
}

faulted() { deck "${@:2}" && refuses 1 "$1" talk deck.lua check=true; }
check() { run -0 --separate-stderr dymem talk "${1:-deck.lua}" check=true --json; }

@test "a talk needs a terminal, and a deck" {
    refuses 2 'needs a terminal' talk
    refuses 1 'cannot read lost.lua' talk lost.lua check=true
    refuses 1 "not a deck's file" talk . check=true
    refuses 2 'scene must be a number' talk scene=0 check=true
}

@test "the bundled talk is ready offline, and leaves no run" {
    [[ -z $DYMEM_SANITIZE ]] || skip "it trains three whole models"
    run -0 --separate-stderr dymem talk check=true --json
    holds '.scenes >= 10 and [.models[].name] == ["Holo", "Tensor", "MemNN"]'
    holds 'all(.models[]; .trained and .f1 > 70)'
    run -0 dymem runs --json
    holds '. == []'
}

@test "a fault in a deck's form names its line" {
    faulted 'has no scene'
    faulted 'deck.lua:4: unexpected symbol' 'talk.title "A"' 'talk.title {,}'
    faulted 'deck.lua:3: attempt to index' 'print(nothing.here)'
    faulted 'deck.lua:3: a deck cannot exit' 'os.exit(0)'
    faulted 'deck.lua:3: there is no talk.txet' 'talk.txet { "A", "b" }'
    faulted 'deck.lua:3: talk.text needs its text' 'talk.text {' '"A",' '}'
    faulted 'deck.lua:3: talk.title takes no by; it takes caption' 'talk.title { "A", by = "me" }'
    faulted 'deck.lua:3: talk.title needs its heading to be UTF-8' 'talk.title "\xff"'
    faulted 'deck.lua:3: talk.curves needs models to be' 'talk.curves { "A", models = { "m" } }'
    faulted 'deck.lua:4: talk.curves needs models' 'local m = talk.model("m", quick)' \
        'talk.curves { "A", models = { m, mistyped, m } }'
    faulted 'deck.lua:3: talk.attention needs hop' \
        'talk.attention { "A", models = talk.model("m", quick), hop = 0 }'
    faulted 'deck.lua:4: a model is named m already, at deck.lua:3' 'talk.load "m"' 'talk.load "m"'
    faulted 'deck.lua:3: talk.train needs a model from talk.model' \
        'talk.train { "A", model = talk.load "m" }'
    faulted 'deck.lua:3: ' 'talk.theme "pink"' 'talk.title "A"'
}

@test "a fault in a model or a sentence names its line" {
    faulted 'deck.lua:4: no setting is named hosp; did you mean hops' 'talk.model("m", quick)' \
        'talk.model("n", quick, { hosp = 2 })' 'talk.title "A"'
    [[ ! -e workspace/talks ]] # nothing trained first
    faulted 'deck.lua:3: no run is named lost' 'talk.load "lost"' 'talk.title "A"'
    faulted 'lost.csv: No such file' 'talk.model("m", { train = "lost.csv" })' 'talk.title "A"'
    [[ -z $(ls workspace/talks) ]]
    faulted 'deck.lua:4: ' 'local m = talk.model("m", quick)' \
        'talk.attention { "A", models = m, sentence = "Nice [place]", aspects = "soup" }'
}

@test "a model is trained again only when its settings or its data change, or it is damaged" {
    mkdir slides
    printf 'text,label\n' >slides/texts.csv
    for i in {1..12}; do printf 'good %d,positive\nbad %d,negative\n' "$i" "$i"; done >>slides/texts.csv
    deck 'talk.model("a", quick)' 'talk.model("b", { train = "texts.csv", epochs = 1, dim = 8 })' \
        'talk.title "A"'
    mv deck.lua slides
    trains() { check slides/deck.lua && holds "[.models[].trained] == $1"; }
    trains '[true, true]'
    trains '[false, false]'
    echo 'fine,positive' >>slides/texts.csv
    trains '[false, true]'
    sed -i 's/"a", quick/&, { seed = 2 }/' slides/deck.lua
    trains '[true, false]'
    truncate -s 100 workspace/talks/*/b/model.safetensors
    trains '[false, true]'
    cp "$ROOT/tests/cli/texts.zip" slides
    sed -i 's/texts.csv/texts.zip:&/' slides/deck.lua
    trains '[false, true]'
    touch -d yesterday slides/texts.zip
    trains '[false, true]'
    touch -d '100 days ago' workspace/talks/*
    trains '[false, false]'
    [[ $(ls workspace/talks | wc -l) == 2 ]]
}

@test "a deck loads runs and exported models, and trains what train does" {
    f1=$(dymem train data=demo encoder=none epochs=1 dim=8 name=mine --json 2>/dev/null | jq .dev.f1)
    dymem export mine mine.safetensors
    deck 'talk.curves { "A", models = { talk.load "mine", talk.model("own", quick) } }' \
        'talk.confusion { "B", model = talk.load("file", "mine.safetensors") }'
    check
    holds "[.models[].f1] == [$f1, $f1, $f1]"
    faulted 'deck.lua:3: file has no curves' \
        'talk.curves { "A", models = talk.load("file", "mine.safetensors") }'
}

@test "the manual's deck is sound" {
    sed -n '/^```lua/,/^```$/{/```/d; s/train = "reviews.csv", epochs = 12/data = "demo", epochs = 1, dim = 8/; p}' \
        "$ROOT/share/doc/talks.md" >deck.lua
    dymem train "${QUICK[@]}" name=tensor-7 >/dev/null 2>&1
    check
    holds '.scenes == 4'
}
