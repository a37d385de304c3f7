# The recurrent models, from the shell.

load helpers

SMALL=("train=$ROOT/share/demo/test.xml" dim=8 hidden=8 epochs=1)

json() { run -0 --separate-stderr dymem "$@" --json; }

# Messages whose label only a lexicon can tell: no opinion word occurs twice.
opinions() {
    { echo text,label && for i in {1..150}; do echo "so good$i today,positive" && echo "so bad$i today,negative"; done; } >messages.csv
    for i in {1..200}; do printf 'good%d\t2\nbad%d\t-2\n' "$i" "$i"; done >words.txt
}

@test "the LSTMs learn word order, which a bag of words cannot" {
    { echo text,term,label && for i in {1..40}; do echo "$i hot tea not,tea,a" && echo "$i not tea hot,tea,b"; done; } >order.csv
    for model in lstm td-lstm at-lstm atae-lstm nbow; do
        json train train=order.csv dev=order.csv model=$model dim=8 hidden=8 lr=0.02 dropout=0 epochs=12 patience=0
        holds 'if .settings.model == "nbow" then .dev.accuracy < 65 else .dev.f1 == 100 end'
    done
}

@test "td-lstm refuses categories, and at-lstm whole messages" {
    refuses 2 "td-lstm cannot do the category task, as it needs a term in the text" train data=demo task=category model=td-lstm
    opinions
    refuses 2 "at-lstm cannot do the message task, as it needs an aspect" train train=messages.csv model=at-lstm
}

@test "show gives the number of trained weights" {
    json train "${SMALL[@]}" model=lstm freeze=true name=plain
    holds '.parameters == 4 * 8 * (8 + 8 + 1) + 3 * (8 + 1)'
    run -0 dymem show plain
    [[ $output =~ parameters\ +571 ]]
}

@test "a model without attention gives saliency, and says so" {
    for model in lstm at-lstm; do dymem train "${SMALL[@]}" model=$model name=$model; done
    json explain lstm "good good [food] qwzx"
    holds '.[0] | .method == "saliency" and (.attention[0] | (add - 1 | fabs < 1e-5) and .[0] != .[1] and .[3] == 0)'
    json explain at-lstm "good [food]"
    holds '.[0].method == "attention"'
}

@test "dag-lstm learns from its lexicon, and the saved model carries it" {
    opinions
    local common=(model=dag-lstm train=messages.csv dim=4 hidden=6 lr=0.02 epochs=8 freeze=true lexicons=words.txt)
    json train "${common[@]}" paths=none
    holds '.dev.accuracy == 50'
    json train "${common[@]}" merge=free
    holds '.dev.f1 == 100'
    json train "${common[@]}" name=tied
    holds '.dev.f1 == 100 and .lexicon.unigrams == 400'
    rm words.txt
    json explain tied "so BAD199 today"
    holds '.[0] | .label == "negative" and (.paths | map(del(.trust))) == [{words: [1, 1], pmi: null, manual: -1}]'
    holds '.[0].paths[0].trust | . > 0 and . < 1'
}

@test "an LSTM reads a lexicon's priors beside words that it has never seen" {
    opinions
    local common=(model=lstm train=messages.csv dim=4 hidden=6 lr=0.02 epochs=3 freeze=true lexicons=words.txt)
    json train "${common[@]}" priors=false
    holds '.dev.accuracy == 50 and (.warnings | length) == 1'
    json train "${common[@]}" name=primed
    holds '.dev.f1 == 100 and .warnings == []'
    rm words.txt
    json explain primed "so BAD199 today" method=leave-one-out
    holds '.[0] | .label == "negative" and .unknown == [1] and .effects[1] == (.effects | max) and .paths == null'
}

@test "dag-lstm with no lexicon says so, and names the command that gets one" {
    json train "${SMALL[@]}" model=dag-lstm
    [[ $stderr == *"no lexicon"*"dymem fetch nrc-hashtag"* ]]
    holds '.settings.paths == "none"'
    refuses 1 "absent.txt" train "${SMALL[@]}" model=dag-lstm lexicons=absent.txt
}

@test "preset=paper is each paper's own" {
    json train "train=$ROOT/share/demo/test.xml" dim=4 epochs=1 model=dag-lstm preset=paper paths=none
    holds '.settings | [.hidden, .batch, .lr, .optimizer, .merge, .dropout] == [10, 10, 0.1, "adagrad", "tied", 0]'
    json train "${SMALL[@]}" model=at-lstm preset=paper
    holds '.settings | [.batch, .optimizer, .at_scores, .update] == [25, "adam", "joined", "dense"]'
}

@test "with no model named, an encoder reads the words, and brings its own defaults" {
    json train "${SMALL[@]}"
    holds '.settings | .model == "holo" and .encoder == "bilstm" and .lr == 0.005'
    json train "${SMALL[@]}" model=holo
    holds '.settings | .encoder == "none" and .lr == 0.001'
    json train "${SMALL[@]}" preset=paper
    holds '.settings | .encoder == "none" and .anchor == false'
    json train "${SMALL[@]}" model=dot encoder=bilstm
    local alone=$(jq .dev.f1 <<<"$output")
    json sweep "${SMALL[@]}" model=dot encoder=none,bilstm finalists=0
    holds ".trials[1] | .settings.encoder == \"bilstm\" and .score == $alone"
}

@test "a category is anchored at the word that signals it, unless each text has only one" {
    printf 'text,category,label\n' | tee shared.csv >alone.csv
    for i in {1..20}; do
        printf '"%d good soup , rude waiter",%s\n' "$i" food,positive "$i" service,negative
        printf '%d %s\n' "$i" 'bad soup,food,negative' "$i" 'good waiter,service,positive' |
            tee -a alone.csv
    done >>shared.csv
    json train train=shared.csv dim=8 epochs=1 name=shared
    json explain shared "the waiter brought some soup" aspect=food parts=true
    holds '.[0] | .term == null and (.parts[0].distance | index(0) == 4)'
    json explain shared "the waiter brought some soup" aspect=service method=leave-one-out parts=true
    holds '.[0] | (.parts[0].distance | index(0) == 1) and all(.effects[]; . != null)'
    json train train=alone.csv dim=8 epochs=1
    holds '.settings.anchor == false'
}
