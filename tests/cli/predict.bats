# Labelling files and streams.

load helpers

setup_file() {
    local common=(data=demo encoder=none dim=16 epochs=3 lr=0.01 "workspace=$BATS_FILE_TMPDIR/trained")
    "$DYMEM" train "${common[@]}" name=terms distance=0.5
    "$DYMEM" train "${common[@]}" name=categories task=category
}

setup() {
    common_setup
    cp -r "$BATS_FILE_TMPDIR/trained" workspace
}

# rows RUN FILE [ARG...]: $output is the array of predictions.
rows() {
    run -0 --separate-stderr dymem predict "$@" --json
    output=$(jq -s . <<<"$output")
}

@test "a table keeps its order and its other columns" {
    printf '%s\n' 'id;Text;aspect;label;note' '7;Great pizza, rude waiter;waiter;negative;"a; b"' '8;Great pizza;pizza;;' >in.csv
    run -0 --separate-stderr dymem predict terms in.csv
    [[ ${lines[0]} == row,text,aspect,from,to,label,p_negative,p_neutral,p_positive,problem,id,input_label,note ]]
    [[ ${lines[1]} == '1,"Great pizza, rude waiter",waiter,18,24,negative,0.'*',,7,negative,'*'a; b'* ]]
    [[ ${lines[2]} == '2,Great pizza,pizza,6,11,positive,'*',,8,,' && ${#lines[@]} == 3 ]]
    dymem predict terms in.csv output=out.tsv
    [[ $(cut -f 3,6 out.tsv) == $'aspect\tlabel\nwaiter\tnegative\npizza\tpositive' ]]
}

@test "predict agrees with eval and explain, on any number of threads" {
    rows terms "$ROOT/share/demo/train.xml" threads=1
    local alone=$output
    rows terms "$ROOT/share/demo/train.xml"
    [[ $output == "$alone" ]]
    dymem data demo rows=true | jq -s 'map(.label)' >gold.json
    local right=$(jq --slurpfile gold gold.json '[map(.label), $gold[0]] | transpose | map(select(.[0] == .[1])) | length' <<<"$output")
    run -0 dymem eval terms "$ROOT/share/demo/train.xml" --json
    holds ".confusion | .[0][0] + .[1][1] + .[2][2] == $right"

    local explained=$(dymem explain terms "Great [pizza]" --json)
    rows terms - <<<"Great [pizza]"$'\n'"$(printf 'so %.0s' {1..900})[long]"
    holds "[.[0], $explained[0]] | map(.probabilities.positive) | .[0] - .[1] | fabs < 1e-6"
}

@test "an empty text and a missing last newline still give a row each" {
    printf 'Great [pizza]\n\nGreat [pizza]' >in.txt
    rows terms in.txt
    holds 'map(.row) == [1, 2, 3] and (.[0] | del(.row)) == (.[2] | del(.row))'
    holds '.[1] | .label == null and .probabilities == null and .problem == "empty text"'
    [[ $stderr == *"1 (empty text)"* ]]
}

@test "terms are the words that the row names" {
    cat >in.jsonl <<'ROWS'
{"text": "Fair price, soggy rice", "aspect": "rice"}
{"text": "Café had goodpizza", "aspect": "pizza", "from": 13, "to": 18}
{"text": "  the soup", "aspect": "soup", "from": 6, "to": 10}
{"text": "屏幕很好但电池很差", "aspect": "电池"}
{"text": "Lovely keyboard", "aspect": "fan"}
ROWS
    rows terms in.jsonl
    holds '.[:4] | all(.text[.from:.to] == .aspect and .label != null) and .[0].from == 18'
    holds '.[4] | .label == null and (.problem | test("not in the text"))'
    rows terms - <<<"The old screen was awful, the new [screen] is superb"
    holds 'map(.from) == [34]'
}

@test "with no aspect, a term model reports each term it knows, or says that there is none" {
    printf '%s\n' id,review 'a,"Great PIZZA, dull wine list, more pizza"' 'b,Lovely keyboard' 'c,Rude staff' >in.csv
    rows terms in.csv
    holds 'map([.row, .id, .aspect]) == [[1, "a", "PIZZA"], [1, "a", "wine list"], [2, "b", null], [3, "c", "staff"]]'
    holds '.[2].problem == "no known term in the text" and .[3].label == "negative"'
}

@test "a category model reports the categories it finds, and refuses those it lacks" {
    rows categories - <<<"Delicious pizza but the waiter was rude"
    holds 'map(.aspect) | sort == ["food", "service"]'
    { echo text,topic,label && for i in {1..30}; do printf '%s\n' "hot tea $i,tea,a" "late bus $i,bus,b" "wet dog $i,dog,a"; done; } >topics.csv
    dymem train train=topics.csv name=topics dim=4
    rows topics - <<<$'A wet dog on the late bus\nNothing at all'
    holds 'map([.row, .aspect, .problem]) | sort == [[1, "bus", null], [1, "dog", null], [2, null, "no category found"]]'
    rows categories - <<<$'text,category\nGreat pizza,FOOD\nGreat pizza,parking'
    holds 'map(.label, .problem) == ["positive", null, null, "unknown category"]'
}

@test "a run remembers its unusual columns" {
    { echo id,Avis,Note && for i in {1..30}; do echo "$i,très bon $i,oui" && echo "$i,mauvais $i,non"; done; } >avis.csv
    dymem train train=avis.csv text_column=Avis label_column=Note name=avis dim=8 lr=0.05
    printf 'id,Avis\n1,TRÈS BON\n' >new.csv
    rows avis new.csv
    holds 'map(.label, .aspect, .id) == ["oui", null, "1"]'
    run -0 dymem eval avis avis.csv --json
    holds '.f1 == 100'
    rows avis - <<<$'id,text\n1,mauvais'
    holds 'map(.label) == ["non"]'
}

@test "as a coprocess it answers each line at once, and a signal ends its wait" {
    coproc model { exec "$DYMEM" predict terms - --json 2>/dev/null 3>&-; }
    local pid=$model_PID
    for pair in "Great [pizza]:positive" "Rude [staff]:negative" "Awful [soup]:negative"; do
        echo "${pair%:*}" >&"${model[1]}"
        read -r -t 60 output <&"${model[0]}"
        holds ".label == \"${pair#*:}\""
    done
    kill -TERM "$pid"
    wait "$pid" || [[ $? == 1 ]]
}

@test "it never writes over its input, and a failure leaves the old output" {
    printf 'text\nGreat pizza\n' | tee in.csv >copy.csv
    ln -s in.csv link.csv
    refuses 2 "overwrite the input" predict terms in.csv output=in.csv
    refuses 2 "overwrite the input" predict terms in.csv output=./link.csv
    refuses 2 "overwrite the input" predict terms - output=in.csv <in.csv
    run -2 bash -c '"$0" predict terms in.csv >>in.csv' "$DYMEM"
    cp "$ROOT/tests/cli/texts.zip" in.zip
    refuses 2 "overwrite the input" predict terms in.zip:texts.csv output=in.zip format=csv
    cmp in.csv copy.csv
    printf 'id,text\n1,fine\n2,"never closed\n' >bad.csv
    refuses 1 "bad.csv:3" predict terms bad.csv output=copy.csv
    cmp in.csv copy.csv
    refuses 2 "cannot write xlsx" predict terms in.csv output=out.xlsx
    [[ $(echo *.partial) == '*.partial' ]]
}

@test "a text stays text in a spreadsheet, a page and a terminal" {
    printf 'text,=note\n=1+pizza \e[31m<b>,@cmd\n' >in.csv
    run -0 --separate-stderr dymem predict terms in.csv
    [[ ${lines[0]} == *",'=note" && ${lines[1]} == "1,'=1+pizza ␛[31m<b>,"*",'@cmd" ]]
    run -0 --separate-stderr dymem predict terms in.csv format=jsonl
    [[ $output != *[$'\e<']* ]]
    holds '.text == "=1+pizza \u001b[31m<b>"'
}

@test "a reader that leaves early ends it quietly, and a full disk does not" {
    run -0 bash -c 'yes "Great [pizza]" 2>/dev/null | "$0" predict terms - 2>/dev/null | head -n 2000 | wc -l' "$DYMEM"
    [[ $output == 2000 ]]
    run -1 bash -c '"$0" predict terms demo >/dev/full' "$DYMEM"
    [[ $output == *"No space left"* ]]
}

@test "a key that first appears far down is a column, or from a pipe, is named as left out" {
    jq -nc 'range(3000) | {text: "Great pizza, and then some", aspect: "pizza"}' >in.jsonl
    echo '{"text": "Rude staff", "late": 0.30000000000000004}' >>in.jsonl
    run -0 --separate-stderr dymem predict terms in.jsonl
    [[ ${lines[0]} == *,problem,late && ${lines[1]} == *,, && ${lines[3001]} == 3001,*,,0.30000000000000004 ]]
    run -0 --separate-stderr dymem predict terms <(cat in.jsonl)
    [[ ${lines[0]} == *,problem && ${lines[3001]} == "3001,Rude staff,"* && $stderr == *'left out'*'"late"'* ]]
}

@test "a .json file is one array" {
    dymem predict terms "$ROOT/share/demo/train.xml" output=out.json
    rows terms "$ROOT/share/demo/train.xml"
    [[ $(jq . out.json) == "$output" ]]
    run -0 dymem predict terms /dev/null format=json
    holds '. == []'
}

@test "a table that was taken for plain lines gets a note" {
    rows terms - <<<$'user,Answer\nbob,Great pizza'
    [[ $stderr == *text_column=* ]]
    rows terms - <<<"Well, great [pizza]"
    [[ -z $stderr ]]
}

@test "eval says how many categories the model lacks" {
    printf 'text,category,label\nGreat,food,positive\nGreat,parking,positive\n' >in.csv
    run -0 --separate-stderr dymem eval categories in.csv --json
    holds '.examples == 2'
    [[ $stderr == "categories lacks the category of 1 of these"* ]]
}

@test "Lua gets the rows as tables" {
    echo "Great [pizza], rude [staff]" >in.txt
    echo 'for _, row in ipairs(dymem.predict("terms", "in.txt")) do print(row.aspect, row.label) end' >script.lua
    run -0 dymem run script.lua
    [[ $output == $'pizza\tpositive\nstaff\tnegative' ]]
}

@test "fetch lists the catalogue, shows the terms, and finds files dropped in by hand" {
    printf 'text,label\ngood,a\nbad,b\n' >tiny.csv
    jq -n --arg hash "$(sha256sum tiny.csv | cut -c-64)" '{version: 1, entries: {tiny: {title: "Tiny", credit: "Its makers", terms: "Free",
        files: [{path: "tiny/tiny.csv", part: "train", url: "http://127.0.0.1:1/tiny.csv", sha256: $hash, bytes: 24}]}}}' >catalogue.json
    export DYMEM_CATALOGUE=$PWD/catalogue.json no_proxy=127.0.0.1
    run -0 dymem fetch --json
    holds '. == [{name: "tiny", title: "Tiny", bytes: 24, here: false}]'
    refuses 1 "fetch tiny" train data=tiny
    refuses 1 "http://127.0.0.1:1/tiny.csv" fetch tiny
    [[ $stderr == *"Its makers"*Free*workspace/downloads* ]]
    mkdir -p workspace/downloads && cp tiny.csv workspace/downloads
    run -0 --separate-stderr dymem fetch tiny --json
    holds '.downloaded == 0 and (.files | length) == 1'
    run -0 dymem data tiny --json
    holds '.examples == 2'
    sed -i s/good/fine/ workspace/downloads/tiny.csv
    refuses 1 "tiny.csv is not the file that tiny stands for" data tiny
    echo '<html>' >workspace/downloads/tiny.csv
    refuses 1 "tiny.csv is not the file that tiny stands for" train data=tiny
}

@test "a set with no download says what to make, and then goes by its name" {
    refuses 1 "make debates/train.tsv.gz in $PWD/workspace/downloads" train data=debates
    refuses 1 "nothing to download" fetch debates
    [[ $stderr == *"text, topic and stance"* ]]
    mkdir -p workspace/downloads/debates
    for part in train dev test; do
        printf 'text\ttopic\tstance\nYes\tguns\tfavor\n' | gzip >workspace/downloads/debates/$part.tsv.gz
    done
    run -0 dymem data debates --json
    holds '.task == "category" and .splits == {train: 1, dev: 1, test: 1}'
}
