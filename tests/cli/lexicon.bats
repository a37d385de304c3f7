# Learning lexicons.

load helpers

setup() {
    common_setup
    printf 'so good #Yay\n%.0s' {1..6} >up.txt
    printf 'so bad #ugh\n%.0s' {1..6} >down.txt
    printf 'yay\tpositive\nugh\tnegative\n' >seeds.txt
    # Six of twelve tokens on one side and none on the other: ln((6/12 + 1/24) / (1/24)) = ln 13.
    printf '%s\t%s\t%s\t%s\n' good 2.565 6 0 'so good' 2.565 6 0 so 0.000 6 6 \
        bad -2.565 0 6 'so bad' -2.565 0 6 >expected.txt
}

@test "raw tweets and seeds give NRC's form, without the seeds" {
    { cat down.txt up.txt && printf '%s\n' 'so so' '#yay #ugh'; } | gzip >tweets.gz
    run -0 --separate-stderr dymem lexicon tweets.gz seeds=seeds.txt output=pmi.txt --json
    holds '. == {output: "pmi.txt", texts: {positive: 6, negative: 6}, unigrams: 3, bigrams: 2,
        trigrams: 0, skipped: {"no seed": 1, "seeds of both polarities": 1}}'
    diff expected.txt pmi.txt
    cat up.txt down.txt | dymem lexicon - 'positive=#yay' 'negative=#ugh' output=piped.txt
    diff expected.txt piped.txt
}

@test "plain and labelled files mix, and a text counts once however many aspects it has" {
    printf 'so good\n%.0s' {1..3} >some.txt
    { echo text,label && printf 'so good,joy\nso so,surprise\n%.0s' {1..3}; } >emotions.csv
    printf '{"text": "so bad", "aspect": "so", "label": "anger"}\n%.0s' {1..6} >rows.jsonl
    dymem lexicon some.txt@positive,emotions.csv,rows.jsonl positive=joy negative=anger output=pmi.txt
    diff expected.txt pmi.txt

    local opinion='<aspectCategory category="%s" polarity="negative"/>'
    local sentence="<sentence><text>so bad</text><aspectCategories>$opinion$opinion</aspectCategories></sentence>"
    # shellcheck disable=SC2059
    printf "<sentences>$sentence</sentences>" food price >one.xml
    run -0 --separate-stderr dymem lexicon up.txt@positive,one.xml task=category output=pmi.txt --json
    holds '.texts == {positive: 6, negative: 1}'
}

@test "Lua waits for it, and a data set goes by its name" {
    echo 'print(dymem.lexicon{"demo", output = "pmi.txt"}.trigrams > 0)' >script.lua
    run -0 --separate-stderr dymem run script.lua
    [[ $output == true ]]
    awk -F '\t' '$1 == "excellent" { found = $2 > 0 } END { exit !found }' pmi.txt
}

@test "no input is overwritten" {
    cp down.txt before.txt
    ln -s down.txt link.txt
    for target in down.txt link.txt seeds.txt; do
        refuses 2 'would overwrite the input' lexicon up.txt,down.txt@negative seeds=seeds.txt output=$target
    done
    cmp before.txt down.txt
}

@test "a failure names its fix, and leaves the old file" {
    echo old >pmi.txt
    refuses 2 'output=' lexicon up.txt
    refuses 1 'give seeds=, or FILE@positive' lexicon up.txt output=pmi.txt
    refuses 1 'no text is negative' lexicon up.txt@positive output=pmi.txt
    refuses 1 'dymem fetch nrc-hashtag' lexicon up.txt seeds=nrc-hashtag output=pmi.txt
    head -1 up.txt >a.txt && head -1 down.txt >b.txt
    refuses 1 'more than 5 times' lexicon a.txt,b.txt seeds=seeds.txt output=pmi.txt
    [[ $(cat pmi.txt*) == old ]]
}

@test "an interruption leaves nothing behind" {
    mkfifo tweets
    exec 7<>tweets
    cat up.txt down.txt >&7
    "$DYMEM" lexicon ./tweets seeds=seeds.txt output=pmi.txt 3>&- 7>&- &
    eventually test -e pmi.txt.partial
    kill -TERM $!
    local status=0
    wait $! || status=$?
    exec 7>&-
    ((status != 0))
    [[ ! -e pmi.txt && ! -e pmi.txt.partial ]]
}
