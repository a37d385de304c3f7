# Training, scoring and explaining from the shell, and what they leave in the workspace.

PUBLISHED=${DYMEM_DATA:-}
load helpers

TABLE_7="Nice [place] but the [burgers] were awful!"
DEMO=$ROOT/share/demo

json() { run -0 --separate-stderr dymem "$@" --json; }
weights() { cksum <"workspace/runs/$1/model.safetensors"; }

@test "train --json has the promised keys, and eval repeats its test scores after a restart" {
    json train "${QUICK[@]}" model=memnn
    holds '.run == "memnn-1" and .state == "finished" and .epochs == 2 and .epoch_s > 0 and .dev_s > 0'
    holds '.settings | .dim == 16 and .task == "term" and .hops == 4'
    holds '.examples | .train + .dev == 3738 and .test == 428 and .dev > 510 and .dev < 610'
    holds '.dev | has("f1", "precision", "recall", "accuracy", "labels", "confusion")'
    holds '.test | .labels == ["negative", "neutral", "positive"] and ([.confusion[][]] | add) == 428'
    local scores=$(jq -c .test <<<"$output")
    json eval memnn-1 "$DEMO/test.xml"
    holds "del(.run, .skipped) == $scores"
}

@test "every model learns terms and categories" {
    for model in holo tensor memnn dot nbow; do
        for task in term category; do
            json train data=demo model=$model task=$task dim=16 epochs=2 lr=0.01 hops=2
            holds '.dev.f1 > .dev.majority.f1 + 20'
        done
    done
}

@test "a seed fixes the weights, on one thread or two" {
    for run in "one threads=1" "two threads=2" "other seed=2"; do
        dymem train data=demo epochs=1 dim=100 name=$run
    done
    [[ $(weights one) == "$(weights two)" && $(weights one) != "$(weights other)" ]]
}

@test "the test file never steers training" {
    sed 's/"positive"/"x"/g; s/"negative"/"positive"/g; s/"x"/"negative"/g; s/ very / most /' "$DEMO/test.xml" >swapped.xml
    local common=(encoder=none "train=$DEMO/train.xml" dim=16 epochs=3 lr=0.01)
    json train "${common[@]}" name=right "test=$DEMO/test.xml"
    holds '.test.f1 > 55'
    json train "${common[@]}" name=wrong test=swapped.xml
    holds '.test.f1 < 45'
    json train "${common[@]}" name=none
    holds '.test == null'
    [[ $(weights right) == "$(weights wrong)" && $(weights right) == "$(weights none)" ]]
}

@test "training stops when dev stops rising, and keeps the best epoch" {
    json train "train=$DEMO/test.xml" "dev=$DEMO/train.xml" dim=16 lr=0.03 epochs=200 patience=2 name=early
    holds '.epochs == .best_epoch + 2 and .examples.dev == 3738'
    local best=$(jq .dev.f1 <<<"$output")
    jq -se "map(.dev_f1 // empty) | max - $best | fabs < 1e-4" workspace/runs/early/metrics.jsonl
    json eval early "$DEMO/train.xml"
    holds ".f1 == $best"
    [[ $(wc -l <workspace/runs/early/dev.jsonl) == 3739 ]]
}

@test "labels= keeps two labels, and counts the rest" {
    json train "${QUICK[@]}" labels=positive,negative name=two
    holds '.test.labels == ["negative", "positive"] and .skipped.neutral > 500'
    json eval two demo
    holds '.labels == ["negative", "positive"] and .skipped.neutral + .examples == 428'
    json train "${QUICK[@]}" labels=Positive,negative,nuetral
    holds '.warnings == ["labels= lists \"nuetral\", which no training example has"]'
    refuses 2 "eval takes no task=" eval two demo task=category
    refuses 1 "did you mean demo?" eval two dmeo
}

@test "a word that only the vectors know has its vector, in test files and when typed" {
    printf '%s\n' "good 1 0" "bad -1 0" "tea 0 1" "splendid 1 0" "dire -1 0" >vectors.txt
    { echo text,term,label && for i in {1..20}; do echo "good tea $i,tea,yes" && echo "bad tea $i,tea,no"; done; } >train.csv
    printf '%s\n' text,term,label "Splendid tea,tea,yes" "DIRE tea,tea,no" >test.csv
    local common=(train=train.csv test=test.csv vectors=vectors.txt lr=0.02 dropout=0 freeze=true)
    json train "${common[@]}" name=all
    holds '.test.f1 == 100 and .settings.dim == 2'
    json train "${common[@]}" name=first-three vector_words=3
    holds '.test.accuracy == 50'
    rm vectors.txt
    json explain all "dire [tea] qwzx"
    holds '.[0] | .label == "no" and .unknown == [2]'
}

@test "words past own_words take no room, and are learned from by their pretrained vectors" {
    printf '%s\n' "good 1 0" "bad -1 0" "tea 0 1" >vectors.txt
    { echo text,term,label && for i in {1..20}; do echo "good tea $i,tea,yes" && echo "bad tea $i,tea,no"; done; } >train.csv
    json train train=train.csv dev=train.csv vectors=vectors.txt model=nbow lr=0.1 dropout=0 own_words=1
    holds '.dev.f1 == 100 and .parameters == 2 * 2 + 2 * 2 + 2'
    json train train=train.csv dev=train.csv vectors=vectors.txt hidden=4 lr=0.1 dropout=0 own_words=1 adversary=0.2
    holds '.dev.f1 == 100'
}

@test "a loss that overflows stops the run with a message, and keeps the best model" {
    refuses 1 "stopped being finite" train "${QUICK[@]}" lr=1e6 hop_transform=true hops=8 name=wild
    json show wild
    holds '.state == "failed" and (.error | test("lower lr"))'
    json explain wild "$TABLE_7"
    holds 'all(.probabilities | add - 1 | fabs < 1e-5)'
}

@test "a run that cannot start says why, and leaves nothing" {
    head -c 5000 "$DEMO/train.xml" >cut.xml
    printf 'text,label\nfine,good\nnice,good\nswell,good\n' >one.csv
    printf 'text,label\nfine,good\nawful,\n' >gap.csv
    printf 'tea 1 2\n' >vectors.txt
    refuses 1 "absent.xml" train train=absent.xml
    refuses 1 "cut.xml:" train train=cut.xml
    refuses 1 "cut.xml:" train data=demo test=cut.xml
    refuses 1 "gap.csv:3" train train=gap.csv
    refuses 1 "needs two labels" train train=one.csv dev=one.csv
    refuses 2 "holo cannot do the message task" train train=one.csv dev=one.csv model=holo
    refuses 2 "the vectors have 2 numbers" train "${QUICK[@]}" vectors=vectors.txt
    refuses 2 "dim must be" train data=demo dim=1000000
    refuses 2 "a run's name is" train data=demo name=../out
    refuses 2 "train needs something" train
    mkdir $'caf\xe9' a,b
    (cd $'caf\xe9' && refuses 1 "is not UTF-8; rename its folder" train data=demo vectors=vectors.txt)
    (cd a,b && refuses 1 "its path has a comma" train data=demo lexicons=words.txt)
    [[ -z $(ls workspace/runs) ]]
}

@test "a name that is taken never overwrites a run" {
    dymem train "${QUICK[@]}" name=mine
    local before=$(weights mine)
    refuses 1 "exists already" train "${QUICK[@]}" name=mine seed=2
    [[ $(weights mine) == "$before" ]]
}

@test "processes that start together share the vectors, and get names of their own" {
    for i in {1..2000}; do echo "w$i $i 1 2 3"; done >vectors.txt
    local pids=()
    for i in 1 2 3; do
        dymem train data=demo epochs=1 model=dot vectors=vectors.txt &
        pids+=($!)
    done
    for pid in "${pids[@]}"; do wait "$pid"; done
    json runs
    holds 'map(.run) | sort == ["dot-1", "dot-2", "dot-3"]'
}

@test "a damaged or newer file is named, and the other runs still open" {
    for name in cut garbled newer torn; do dymem train "${QUICK[@]}" epochs=1 name=$name; done
    truncate -s -9 workspace/runs/{cut/model.safetensors,garbled/run.json,torn/metrics.jsonl}
    sed -i 's/"format": 1/"format": 99/' workspace/runs/newer/run.json
    refuses 1 "cut/model.safetensors is damaged" explain cut "$TABLE_7"
    refuses 1 "garbled/run.json is damaged" show garbled
    refuses 1 "written by a newer dymem" show newer
    refuses 1 "did you mean torn?" show tron
    json runs
    holds 'map(.run) == ["cut", "torn"]'
    run -0 dymem show torn
    [[ $output == *loss*dev* ]]
}

@test "a data file that has been edited is read anew" {
    head -n 100 "$DEMO/train.xml" | sed '$a </sentences>' >data.xml
    json train train=data.xml dim=4 epochs=1
    local before=$output
    cp "$DEMO/test.xml" data.xml
    json train train=data.xml dim=4 epochs=1
    holds ".examples.train + .examples.dev == 428 and .checksums != ($before).checksums"
}

@test "stars with no aspects train a whole-text model, scored over all five" {
    local words=(_ dreadful poor average good superb)
    { echo review,stars && for i in {1..200}; do echo "visit $i was ${words[i % 5 + 1]},$((i % 5 + 1))"; done; } >stars.csv
    json train train=stars.csv
    holds '.run == "holo-1" and (.settings | .encoder == "bilstm" and .task == "message")'
    holds '.dev | .labels == ["1", "2", "3", "4", "5"] and .f1 == 100'
}

@test "lopsided labels are shown beside the majority baseline" {
    { echo text,label && for i in {1..200}; do ((i % 10)) && echo "fine $i,positive" || echo "bad $i,negative"; done; } >lopsided.csv
    run -0 dymem train train=lopsided.csv dim=8
    [[ $output == *F1*negative*100.0*positive*100.0* ]]
    [[ $output == *always*positive*47.4* ]]
}

@test "data counts the texts that splits share, and the words with vectors" {
    printf 'text,label\nGood tea,a\nbad tea,b\n' >train.csv
    printf 'text,label\ngood  TEA,a\nnew,b\n' >test.csv
    printf 'tea 1 2\n' >vectors.txt
    json data train.csv test=test.csv vectors=vectors.txt
    holds '.shared == {"train/test": 1} and .coverage.tokens == 50 and .lengths.max == 2'
}

@test "explain finds the aspects when none is marked" {
    dymem train "${QUICK[@]}" name=terms
    json explain terms "Our waiter lost the wine list"
    holds 'map(.aspect) == ["waiter", "wine list"]'
    refuses 1 "not in the text" explain terms "Lovely keyboard" aspect=fan
    refuses 1 "mark one with brackets" explain terms "Lovely keyboard"
    dymem train "${QUICK[@]}" task=category name=categories
    json explain categories "Our waiter was rude"
    holds 'map(.aspect) == ["service"]'
    refuses 1 'no category "fod"; it knows' explain categories "Lovely soup" aspect=fod
}

# answers RUN NAME TOLERANCE: the run answers as the first release's run of that name did.
answers() {
    json explain "$1" "Splendid soup but a rude waiter"
    jq -e --slurpfile old "workspace/expected/$2.json" --argjson near "$3" '[., $old[0]] |
        (map(map([.aspect, .label, .words, .unknown])) | .[0] == .[1]) and
        (map(map([.probabilities, .attention] | .. | numbers)) | transpose | all(.[0] - .[1] | fabs < $near))' <<<"$output"
}

@test "the workspace of the first release still opens, whole" {
    cp -r "$ROOT/tests/cli/workspace-1" workspace
    json runs
    holds 'map(.run) == ["terms", "categories", "messages", "killed"] and .[0].notes == "the first"'
    holds 'map(.state) == ["finished", "finished", "finished", "interrupted"]'
    json runs encoder=none
    holds 'length == 4'
    json show terms
    holds '.command | contains(" calibrate=false")'
    for name in terms categories messages; do answers $name $name 1e-5; done
    answers workspace/terms.safetensors terms 1e-5
    dymem resume killed speed=0
    answers killed unbroken 1e-3
    dymem unpin "Dire [wine]"
}

@test "the published restaurant reviews train well with GloVe" {
    [[ $PUBLISHED ]] || skip "DYMEM_DATA is not set"
    DYMEM_DATA=$PUBLISHED json train data=restaurants model=holo epochs=2 \
        "vectors=$PUBLISHED/vectors/glove.840B.subset.txt.gz"
    holds '.examples | .train + .dev == 3602 and .test == 1120'
    holds '.skipped.conflict == 105 and .coverage > 95 and .test.f1 > 55'
}

@test "tweets are scored by SemEval's F1" {
    [[ $PUBLISHED ]] || skip "DYMEM_DATA is not set"
    json train "train=$PUBLISHED/twitter13/twitter-2013dev-A.tsv" "test=$PUBLISHED/twitter13/twitter-test-gold-B.tsv" dim=8 epochs=1
    holds '.test | .measure == "SemEval F1" and (.majority.f1 * 100 | round) == 2919'
}
