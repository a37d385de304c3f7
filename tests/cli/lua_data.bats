# Data sets in scripts.

load helpers

script() { cat >script.lua && run -0 --separate-stderr dymem run script.lua "$@"; }

@test "a data set is read, indexed, filtered, mapped, joined and counted" {
    script <<'LUA'
local all = dymem.dataset("demo")
local rows = dymem.data("demo", {rows = true})
assert(#all == #rows and all.task == "term" and #dymem.dataset{"demo", part = "test"} < #all)
for i, example in ipairs(all) do
  for _, key in ipairs{"text", "aspect", "from", "to", "label"} do assert(example[key] == rows[i][key]) end
end
local good = all:filter(function(example) return example.label == "positive" end)
assert(#good == all:counts().positive and #(good .. all) == #good + #all and #all:slice(2, 4) == 3)
local moved = all:map(function(example) example.text = "é\t\\n\n" .. example.text end)
assert(all[1].text == rows[1].text)
local back = dymem.dataset(moved:path())
assert(#back == #all and back[1].text == moved[1].text and back[1].from == all[1].from + 5)
assert(dymem.dataset("demo", {task = "category", labels = "negative"}):counts().positive == nil)
LUA
}

@test "splits and folds are seeded and stratified, and share no text" {
    script <<'LUA'
local all = dymem.dataset("demo")
local function check(train, dev, share)
  assert(#train + #dev == #all)
  local texts = train:counts("text")
  for _, example in ipairs(dev) do assert(not texts[example.text]) end
  for label, count in pairs(all:counts()) do assert(math.abs(dev:counts()[label] / count - share) < 0.08) end
end
local train, dev = all:split(0.15, {seed = 3})
check(train, dev, 0.15)
assert(all:split(0.15, {seed = 3}):path() == train:path() and all:split(0.15):path() ~= train:path())
local tested = 0
for _, fold in ipairs(all:folds(4, {seed = 2})) do
  check(fold.train, fold.dev, 0.25)
  tested = tested + #fold.dev
end
assert(tested == #all)
local given = dymem.train{train = train, dev = dev, encoder = "none", epochs = 2, dim = 16, seed = 3}
local usual = dymem.train{data = "demo", encoder = "none", epochs = 2, dim = 16, seed = 3}
assert(given.dev.loss == usual.dev.loss and dymem.eval(given.run, dev).f1 == given.dev.f1)
assert(#dymem.predict(given.run, dev) == #dev and dymem.compare(given.run, usual.run, {on = dev}))
LUA
}

@test "examples from tables find their task, and survive each format" {
    script <<'LUA'
assert(dymem.dataset{{text = "Hot tea", label = 5}}.task == "message")
assert(dymem.dataset{{text = "Hot tea", aspect = "tea", label = "a"}}.task == "term")
assert(dymem.dataset{{text = "Hot tea", aspect = "food", label = "a"}}.task == "category")
for _, task in ipairs{"term", "category", "message"} do
  local all = dymem.dataset({{text = 'Hot, "thé" tea', aspect = "tea", label = "a"}}, {task = task})
  for _, file in ipairs{"a.csv", "a.tsv", "a.jsonl", "a.examples"} do
    all:save(file)
    local back = dymem.dataset(file)
    assert(back.task == task and back[1].text == all[1].text and back[1].label == "a", file)
  end
end
LUA
}

@test "a data set keeps its measure, whatever settings other files need" {
    for i in {1..9}; do
        printf '%s\tpositive\tcafé good %d\n1%s\tneutral\tso so %d\n2%s\tnegative\tbad %d\n' \
            "1000000$i" "$i" "000000$i" "$i" "000000$i" "$i"
    done >tweets.tsv
    script <<'LUA'
local train, dev = dymem.dataset("tweets.tsv"):split(0.3)
local result = dymem.train{train = train, dev = dev, epochs = 1, dim = 8, encoding = "latin1",
                           text_column = "body"}
assert(result.measure == "SemEval F1")
assert(dymem.data(train, {rows = true, encoding = "latin1"})[1].text == train[1].text)
LUA
    sed -i '1s/ 1 / 2 /' workspace/data/*
    refuses 1 "a newer release" data "$(ls workspace/data/* | head -1)"
}

@test "a wrong use of a data set is an error at the script's line" {
    while IFS='|' read -r code message; do
        printf 'local all = dymem.dataset("demo")\nreturn %s\n' "$code" >script.lua
        refuses 1 "script.lua:2: $message" run script.lua
    done <<'CASES'
all.split(0.5)|split needs a data set
all:split(2)|split needs the share
all:split(0.5, {sed = 1})|the only option is seed
all:folds(100000)|there are too few texts
all .. 3|only data sets
all .. dymem.dataset{{text = "a"}}|cannot join
dymem.dataset{{label = "a"}}|example 1: it has no text
dymem.dataset{{text = "\xff"}}|example 1: its text must be UTF-8
dymem.dataset{{text = "a", from = 0, to = 9}}|example 1: from and to
dymem.dataset("demo", {part = "dev"})|demo has no dev part
dymem.dataset("demo", {lr = 1})|lr= says nothing
dymem.train{train = all:slice(1, 0)}|the data set is empty
all:save("a.pdf")|save needs a name
CASES
}
