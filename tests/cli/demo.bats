# The demo's corpus and model, and the prior for rare words that it relies on.

PUBLISHED=${DYMEM_DATA:-}
load helpers

DEMO=$ROOT/share/demo

json() { run -0 --separate-stderr dymem "$@" --json; }

# Trains as the workbench's first run does, at full speed.
train_demo() {
    local settings
    mapfile -t settings < <(jq -r 'del(.format, .speed) | to_entries[] | "\(.key)=\(.value)"' "$DEMO/settings.json")
    dymem train "${settings[@]}" "$@" >/dev/null 2>&1
}

# Two labels that only opinion words tell apart, each word seen once. The lexicon has more.
write_reviews() {
    echo text,term,label >reviews.csv
    for i in {1..40}; do
        printf 'the soup was %s,soup,%s\n' "yum$i" positive "yuck$i" negative
    done >>reviews.csv
    for i in {1..41}; do printf 'yum%d\t2\nyuck%d\t-2\n' "$i" "$i"; done >words.tsv
    printf 'not yum41\t-2\nnever not yum41\t2\nsoup\t2\n' >>words.tsv
    REVIEWS=(train=reviews.csv lexicons=words.tsv lr=0.05 epochs=5 dropout=0)
}

labels() { dymem predict "$1" - --json < <(printf 'the [soup] was %s\n' "${@:2}") | jq -rs 'map(.label) | join(" ")'; }

@test "the demo's memory networks get opposite aspects right, by the right words" {
    run ! grep -qiE "nice place|great pizza and rude" "$DEMO/train.xml" "$DEMO/test.xml"
    for model in holo tensor memnn; do
        train_demo model=$model name=$model
        json explain $model "Nice [place] but the [burgers] were awful!"
        holds 'map(.aspect, .label) == ["place", "positive", "burgers", "negative"]'
        holds 'all(.probabilities[.label] > 0.7)'
        holds 'map(.words[.attention[-1] | index(max)]) == ["Nice", "awful"]'
        holds 'all(.attention[] | add - 1 | fabs < 1e-5)'
        json explain $model "Great [pizza] and rude [staff]"
        holds 'map(.label, .words[.attention[-1] | index(max)]) == ["positive", "Great", "negative", "rude"]'
    done
}

@test "the demo scores 55 on real restaurant reviews" {
    [[ $PUBLISHED ]] || skip "DYMEM_DATA is not set"
    train_demo name=demo
    json eval demo "$PUBLISHED/semeval14/Restaurants_Train_v2.xml"
    holds '.f1 >= 55 and ([.confusion[][]] | add) == 3602'
}

@test "the demo shares no sentence, and no run of eight words, with SemEval's restaurant reviews" {
    [[ $PUBLISHED ]] || skip "DYMEM_DATA is not set"
    runs_in() {
        grep -ohP '(?<=<text>).*(?=</text>)' "$@" | sed -E "s/&apos;|'//g; s/&[a-z]+;|[^[:alnum:]]/ /g" |
            awk '{ $0 = tolower($0); $1 = $1; print
                   for (i = 8; i <= NF; i++) print $(i-7), $(i-6), $(i-5), $(i-4), $(i-3), $(i-2), $(i-1), $i }' |
            sort -u
    }
    runs_in "$DEMO"/*.xml >ours
    runs_in "$PUBLISHED"/semeval1[45]/*Restaurants*.xml >theirs
    (($(wc -l <ours) > 2000 && $(wc -l <theirs) > 2000))
    run -0 comm -12 ours theirs
    [[ -z $output ]]
}

@test "with rare, any model knows a lexicon's words that training lacks" {
    write_reviews
    for model in holo tensor memnn nbow lstm dag-lstm; do
        json train "${REVIEWS[@]}" rare=2 dim=8 hidden=8 model=$model name=$model
        holds 'all(.warnings[]; startswith("dev ")) and .dev.f1 == 100'
        [[ $(labels $model yum41 yuck41) == "positive negative" ]]
    done
    json explain holo "the [soup] was yum41 yum42"
    holds '.[0] | .unknown == [4] and (has("paths") | not)'
}

@test "a common word keeps its own vector, and the longest phrase overrules its words" {
    write_reviews
    dymem train "${REVIEWS[@]}" rare=2 dim=8 model=nbow name=shared
    [[ $(labels shared "not yum41" "never not yum41") == "negative positive" ]]
    answer() { dymem explain shared "the [soup] was $1" --json | jq -c '.[0].probabilities'; }
    [[ $(answer yum1) == "$(answer yum41)" && $(answer soup) != "$(answer yum41)" ]]
}

@test "the prior overrules pretrained vectors, and goes with an export and a fork" {
    write_reviews
    printf 'soup 0.1 0.2 0.1 0\nyum41 1 1 1 1\nyuck41 1 1 1 1\n' >vectors.txt
    dymem train "${REVIEWS[@]}" rare=2 vectors=vectors.txt name=parent
    dymem fork parent lr=0 epochs=1 rare=3 name=child
    dymem export child model.safetensors
    rm -r workspace words.tsv vectors.txt
    [[ $(labels model.safetensors yum41 yuck41) == "positive negative" ]]
}

@test "without rare or an encoder, a memory network ignores lexicons; rare needs them, and vectors that can move" {
    write_reviews
    json train "${REVIEWS[@]}" encoder=none dim=8 name=plain
    holds '.warnings[0] | contains("unless rare=")'
    json explain plain "the [soup] was yum41"
    holds '.[0].unknown == [3]'
    refuses 2 "rare needs a lexicon" train train=reviews.csv rare=2
    refuses 2 "leave freeze out" train "${REVIEWS[@]}" rare=2 freeze=true
}
