# Models, metrics, figures and tables as files. tests/oracle reads them with other programs.

load helpers

quick() { dymem train "${QUICK[@]}" "$@" >/dev/null 2>&1; }

@test "an exported model predicts as its run does, with no workspace and no vectors" {
    printf '%s\n' 'good 1 2 3' 'zzsuperb 9 -8 7' 'food 0 1 0' 'zzawful -9 8 -7' 'zzbeyond 5 5 5' >vectors.txt
    printf 'text,aspect\n' >new.csv
    printf 'zz%s food,food\n' superb awful beyond unseen >>new.csv
    for freeze in false true; do
        dymem train data=demo epochs=1 vectors=vectors.txt vector_words=4 freeze=$freeze name=$freeze >/dev/null 2>&1
        dymem predict $freeze new.csv >$freeze.csv
        dymem export $freeze $freeze.safetensors
    done
    rm -r workspace vectors.txt
    for freeze in false true; do
        dymem predict $freeze.safetensors new.csv | cmp - $freeze.csv
    done
    run -0 dymem explain ./true.safetensors 'zzsuperb zzawful zzbeyond [food]' --json
    holds '.[0].unknown == [2]'
    run -0 dymem show true.safetensors --json
    holds ".test.f1 == $(dymem eval true.safetensors demo --json | jq .f1)"
    dymem export true.safetensors copy.safetensors
    dymem predict copy.safetensors new.csv | cmp - true.csv
    [[ ! -e workspace ]]
}

@test "a model of the widest vectors opens again" {
    echo "soup $(seq -s ' ' 16384)" >wide.txt
    printf '%s\n' text,label {soup,'hot soup'},good {tea,'cold tea'},bad >few.csv
    dymem train few.csv dev=few.csv model=nbow vectors=wide.txt epochs=1 name=wide
    dymem export wide wide.safetensors
    run -0 dymem show wide.safetensors --json
    holds '.settings.dim == 16384'
}

@test "an exported model carries its lexicon, and is no run to steer" {
    train_dag
    dymem note dag 'a private remark'
    dymem export dag dag.safetensors
    run -1 grep -q 'private remark' dag.safetensors
    paths=$(dymem explain dag 'very good' --json | jq -c '.[0].paths')
    rm -r workspace pmi.txt manual.txt
    run -0 dymem explain dag.safetensors 'very good' --json
    holds ".[0].paths == $paths and .[0].paths != []"
    refuses 2 'is a file' rename dag.safetensors other
    refuses 1 'has no curves' export dag.safetensors curves.svg
    head -c -1 dag.safetensors >cut.safetensors
    refuses 1 'cut.safetensors is damaged' explain cut.safetensors good
    refuses 1 'No such file' explain ./absent.safetensors good
}

@test "an export never replaces an input or a run's own file" {
    train_dag
    dymem export dag dag.safetensors
    ln -s texts.csv link.csv
    ln -s pmi.txt lexicon.csv
    before=$(cat texts.csv pmi.txt dag.safetensors workspace/runs/dag/model.safetensors | cksum)
    for file in texts.csv link.csv lexicon.csv; do
        refuses 2 'overwrite the input' export dag $file
    done
    refuses 2 'overwrite the input' export dag.safetensors ./dag.safetensors
    refuses 2 'overwrite the input' predict dag.safetensors texts.csv output=dag.safetensors format=csv
    refuses 2 "among the workspace's runs" export dag workspace/runs/dag/model.safetensors
    [[ $(cat texts.csv pmi.txt dag.safetensors workspace/runs/dag/model.safetensors | cksum) == "$before" ]]
    refuses 2 'export writes .safetensors' export dag out.png
    refuses 2 'may be curves, loss' export dag out.svg what=model
    refuses 2 'zoom is' export dag out.svg zoom=3..1
}

@test "metrics and results have the runs' numbers" {
    quick name=a_1 lr=0.01
    quick name=a_2 lr=0.003
    dymem export 'a_*' metrics.csv
    [[ $(grep -c '^a_2,' metrics.csv) == $(grep -c '"epoch"' workspace/runs/a_2/metrics.jsonl) ]]
    run -0 dymem show a_1 --json
    holds "(.dev.f1 - $(grep "^a_1,f1/dev,$(jq .best_epoch <<<"$output")," metrics.csv | cut -d, -f5) | fabs) < 1e-4"
    dev=$(printf %.1f "$(jq .dev.f1 <<<"$output")") test=$(printf %.1f "$(jq .test.f1 <<<"$output")")
    for format in md tex csv; do dymem export a_1,a_2 table.$format what=results; done
    grep -F "| a\\_1 | 0.01 | 1 | $dev | $test |" table.md
    grep -F "a\\_1 & 0.01 & 1 & $dev & $test &" table.tex
    holds "(.dev.f1 - $(grep ^a_1, table.csv | cut -d, -f4) | fabs) < 1e-6"
    refuses 2 'only one run' export a_1,a_2 both.safetensors
}

@test "labels stay text in every table and figure" {
    printf 'text,label\n' >odd.csv
    for i in {1..12}; do printf 'up %d,=1+<b>|&\ndown %d,[x]\\input{y}_%%\n' "$i" "$i"; done >>odd.csv
    dymem train train=odd.csv epochs=1 dim=8 name=odd >/dev/null 2>&1
    for format in md tex csv; do dymem export odd labels.$format what=labels; done
    dymem export odd matrix.svg what=confusion
    grep -F '| =1+&lt;b&gt;\|&amp; |' labels.md
    grep -F '{[}x]\textbackslash{}input\{y\}\_\% &' labels.tex
    grep -F "'=1+<b>|&," labels.csv
    grep -F '>=1+&lt;b&gt;|&amp;</text>' matrix.svg
}
