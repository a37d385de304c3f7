PUBLISHED=${DYMEM_DATA:-}
load helpers

# A catalogue whose names all stand for a few rows in data/, of which debates has no files.
supply() {
    export DYMEM_DATA=$PWD/data DYMEM_CATALOGUE=$PWD/catalogue.json
    jq '.entries[].files[] |= {part, path: (.path | gsub("/"; "-")), supplied: true}
        | del(.entries[].files[] | select(.part == null))' "$ROOT/share/catalogue.json" >catalogue.json
    mkdir data
    printf 'good 1 0 0 1\nbad 0 1 1 0\nnice 1 0 1 1\nawful 0 1 0 0\n' >vectors.txt
}

# rows NAME HEADER GOOD BAD: fills each of the entry's files from two formats of a number.
rows() {
    local file count=0
    for file in $(jq -r --arg name "$1" '.entries[$name].files[].path' catalogue.json); do
        echo "$2"
        for _ in {1..12}; do printf "$3\n$4\n" $((++count)) $((++count)); done
    done | split --lines=25 --numeric-suffixes=1 --suffix-length=1 - part
    count=0
    for file in $(jq -r --arg name "$1" '.entries[$name].files[].path' catalogue.json); do
        mv "part$((++count))" "data/$file"
    done
}

restaurants() {
    rows restaurants text,term,label 'nice place %d,place,positive' 'awful burgers %d,burgers,negative'
}

@test "a table has the paper's figures beside ours, and skips a column that it cannot get" {
    supply
    rows stance text,topic,label 'good %d,tea,favor' 'bad %d,tea,against'
    run -0 --separate-stderr dymem reproduce table=figure4,6 budget=2 seeds=2 vectors=vectors.txt --json
    [[ $stderr == *"sweeps of up to 2 trials: about"* ]]
    holds '[.cells[].column] | unique == ["stance2"]'
    holds '.cells[0] | .cell == "holo" and .trials == 2 and (.f1.values | length) == 2 and .substitute'
    holds '.cells[1].settings == .cells[0].settings'
    holds '.tables[0].rows | length == 1 and (.[0] | [.[0], .[2], .[4], .[6]] == ["Tweets*", "69.8", "68.9", "71.2"])'
    holds '.tables[0].notes | any(startswith("Debates is skipped") and contains("columns text, topic and stance"))'
    holds '.tables[1].chart.series[0].points | map(.[0]) == [2, 4, 6, 8, 10]'
    [[ $(dymem runs --json) == '[]' ]]
}

@test "Table 7 counts every seed, and a second call trains nothing" {
    supply && restaurants
    local call=(reproduce table=7 budget=1 seeds=3 vectors=vectors.txt)
    run -0 --separate-stderr dymem "${call[@]}" output=table.md
    [[ $output =~ holo\ +burgers\ .*\ [0-3]/3 && $output == *"memnn labels both aspects rightly with "?" of 3 seeds"* ]]
    grep -q '^### Table 7' table.md
    grep -qE '^\| tensor +\| place ' table.md
    local first=$output journals
    journals=$(cat workspace/sweeps/*/*/*.jsonl | cksum)
    run -0 --separate-stderr dymem "${call[@]}"
    [[ $output == "$first" && $(cat workspace/sweeps/*/*/*.jsonl | cksum) == "$journals" ]]
}

@test "DAG-LSTM's table learns the trigrams that it lacks" {
    supply
    for name in tweets tweets14; do rows $name text,label 'so very good %d,positive' 'so very bad %d,negative'; done
    rows sentiment140 text 'so very good %d' 'so very bad %d'
    for name in mpqa nrc-hashtag; do rows $name $'term\tscore' 'good%d\t1' 'bad%d\t-1'; done
    printf '%s\n' text,label a,joy b,anger c,disgust d,fear e,sadness >data/distant-Jan9-2012-tweets-clean.txt
    run -0 --separate-stderr dymem reproduce table=dag1 budget=1 seeds=2 --json
    holds '.cells | map(.column) == ["tweets", "tweets14"]'
    [[ $(cut -f1 workspace/datasets/trigrams.txt | sort | xargs) == "so very bad so very good" ]]
}

@test "a plan says what is missing and fits a time, and does nothing" {
    run -0 dymem reproduce plan=true --json
    holds '.trials == 24 and (.absent | index("glove") and index("debates") and index("mpqa"))'
    run -0 taskset -c 0 "$DYMEM" reproduce plan=true --json
    holds '.seconds < 2 * 7200'
    run -0 taskset -c 0 "$DYMEM" reproduce plan=true table=7 budget=100s --json
    holds '.seconds <= 100 and .seconds > 80 and .absent == ["glove", "restaurants"]'
    [[ ! -e workspace/sweeps ]]
    refuses 2 'table must be' reproduce table=1
    refuses 2 'budget must be' reproduce budget=soon
    refuses 2 'seeds must be' reproduce seeds=1
    supply
    refuses 1 'or give vectors=FILE' reproduce table=2
}

@test "the t-tests give SciPy's p" {
    cat >check.lua <<'EOF'
local it = require "reproduce.statistics"
print(("%.4f %.3f %.4f"):format(
  it.welch(it.spread{61.2, 63.0, 60.1, 62.4, 64.9}, it.spread{58.0, 60.5, 59.1}),
  it.welch(it.spread{1, 2}, it.spread{4, 9}), it.paired{1.5, -0.2, 2.2, 0.9}))
EOF
    [[ $(dymem run check.lua) == "0.0304 0.286 0.1191" ]]
}

@test "the substitutes share no text between their parts, and have the paper's shape" {
    [[ -d $PUBLISHED ]] || skip "DYMEM_DATA is not set"
    cat >check.lua <<'EOF'
local substitutes = require "reproduce.substitutes"
for _, name in ipairs{"reviews", "stance", "debates", "tweets"} do
  local parts, owner = substitutes[name]("tweets"), {}
  for part, examples in pairs(parts) do
    for _, example in ipairs(examples) do
      local text = example.text:lower()
      assert((owner[text] or part) == part, text)
      owner[text] = part
      assert(name ~= "debates" or select(2, text:gsub(" ", "")) < 50 and not text:find(" the "))
    end
  end
  print(name, #parts.train, #parts.dev, #parts.test, parts.test:counts().favor)
end
EOF
    DYMEM_DATA=$PUBLISHED run -0 --separate-stderr dymem run check.lua
    [[ ${lines[0]} == $'reviews\t4519\t506\t1133\tnil' && ${lines[1]} == $'stance\t2510\t215\t1430\t715' ]]
}
