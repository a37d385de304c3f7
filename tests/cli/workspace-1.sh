#!/bin/bash
# How workspace-1 was made, with release 0.1.0. Every later release must open it as it stands, so
# it is never made again: a new format gets a new folder beside it.
#
# usage: workspace-1.sh DYMEM FOLDER
set -eu
dymem=$(realpath "$1")
target=$(realpath -m "$2")
cd "$(mktemp -d)"
export DYMEM_WORKSPACE=workspace
mkdir -p workspace/{files,expected}

# Runs record absolute paths. These mean the same from any folder that holds the workspace.
files=/proc/self/cwd/workspace/files
printf '%s\n' "good 1 0 0 1" "rude -1 0 1 0" "soup 0 1 0 0" "splendid 1 0 0 1" >$files/vectors.txt
printf '%s\t%s\n' good 2.5 splendid 2.5 rude -2.5 "a rude" -1.5 >$files/lexicon.txt
{
    echo text,term,category,label
    for word in good:positive fine:positive rude:negative dire:negative; do
        for aspect in soup,food wine,food waiter,service; do
            echo "a ${word%:*} ${aspect%,*},$aspect,${word#*:}"
        done
    done
} >$files/reviews.csv

common=("train=$files/reviews.csv" "dev=$files/reviews.csv" dim=4 hops=2 batch=4 lr=0.05 epochs=8 patience=0)
terms=("${common[@]}" aspect_column=term "vectors=$files/vectors.txt")
expect() { "$dymem" explain "$1" "Splendid soup but a rude waiter" --json >"workspace/expected/$1.json"; }

"$dymem" train "${terms[@]}" name=terms
"$dymem" train "${common[@]}" name=categories model=tensor slices=2 task=category aspect_column=category
"$dymem" train "${common[@]}" name=messages model=dag-lstm hidden=3 task=message "lexicons=$files/lexicon.txt@pmi"
"$dymem" note terms "the first"
"$dymem" export terms workspace/terms.safetensors
"$dymem" pin "Dire [wine]"

# A run killed within its first epoch, after a change; and what it would have come to.
"$dymem" train "${terms[@]}" name=killed model=memnn speed=0.01 checkpoint=0 &
until [[ -e workspace/runs/killed/checkpoint.safetensors ]]; do sleep 0.1; done
"$dymem" set killed lr=0.02
until grep -q changes workspace/runs/killed/run.json; do sleep 0.1; done
cp -r workspace/runs/killed workspace/runs/unbroken
"$dymem" set killed speed=0
wait
mv workspace/runs/killed workspace/runs/ended
mv workspace/runs/unbroken workspace/runs/killed
"$dymem" rename ended unbroken

for name in terms categories messages unbroken; do expect $name; done
"$dymem" remove unbroken
rm -rf workspace/runs/{.scratch,killed/{live.json*,inbox}} workspace/vectors/*.seen
mv workspace "$target"
