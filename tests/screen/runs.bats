# The Runs view, and the charts' keys and mouse.

load tmux

quick() { dymem train "${QUICK[@]}" "$@" >/dev/null 2>&1; }

listed() { [[ $(screen | grep -oP '^│ .{4}\K\w+(?= +finished)' | xargs) == "$1" ]]; }

@test "runs are sorted, filtered and overlaid, and the workbench reopens so" {
    quick name=fast lr=0.01
    quick name=idle lr=0
    quick name=other lr=0.003 model=memnn
    shell 100 30
    launch
    enter 'sort -lr'
    eventually listed 'fast other idle'
    shows 'test F1 +model +lr↓ +epoch'
    click 0 'lr↓'
    eventually listed 'idle other fast'
    enter 'filter model=holo'
    shows '2 of 3 runs'
    shows '▸ idle'
    off_screen ' model '
    press F9 F8
    shows '╭ dev loss .*━ idle ━ fast'
    enter 'filter nonsense=1'
    shows 'nonsense is no setting'
    press S-Left C-d
    ends_with 0
    launch
    eventually listed 'idle fast'
    shows '● +idle'
    shows '○ ▸ fast'
    shows " fast +$(printf %.2f "$(grep dev_f1 workspace/runs/fast/metrics.jsonl | tail -1 | jq .dev_f1)")"
    click 2 idle
    shows 'dev confusion'
}

@test "the cursor reads recorded values, and charts zoom, smooth and go logarithmic" {
    open 120 36
    loss=$(jq 'select(.epoch == 1) | .dev_loss // empty' workspace/runs/first/metrics.jsonl)
    enter 'chart cursor=1'
    shows " dev +$(printf %#.4g "$loss") "
    press S-Right
    shows 'epoch +1\.05 '
    press S-Up S-Up M-g M-s M-s
    shows '╭ loss · log '
    shows 'smooth 0.5 · zoomed'
    shows '^│ +0\.8 +0\.9 +1\.0 +1\.1 '
    press M-0
    hides 'zoomed|· log|epoch +1\.05'
    pane_is '#{mouse_sgr_flag}' 1
    mouse 0 38 8
    shows 'epoch +(2|1\.9[0-9]*) '
    mouse 64 20 8
    shows zoomed
    mouse 2 20 8
    hides zoomed
    click 0 '4 Runs'
    shows '▸ first'
    on_screen '^dymem>$'
}

@test "a group is a mean and a band, and a changed setting is marked" {
    quick name=trio seeds=3
    shell 120 36
    launch
    press M-4
    shows ' trio +3 runs +[0-9.]+ ± [0-9.]+ '
    shows '╭ dev loss .*━ trio ─'
    eventually has_colour '[38;5;24m'
    enter "train ${ENDLESS[*]} name=long"
    shows 'left · best dev F1'
    enter 'set lr=0.0003'
    shows '▲'
    shows '│.*lr=0\.0003.*││'
    shows '▸ long .* 0\.001→0\.0003 '
}

@test "a model's file is explained and compared at the prompt" {
    open 100 40
    enter 'export model.safetensors'
    shows 'wrote the model of first to model.safetensors'
    enter "explain model.safetensors It's a nice [place]"
    shows 'model.safetensors · demo'
    shows '│ place +It.*nice place'
    press M-4 M-1
    enter 'compare first on=demo'
    shows 'model.safetensors ties with first'
}

@test "the list follows notes, names, and runs that come and go" {
    open 140 30
    press M-4
    enter 'note worth keeping'
    shows '▸ first .* worth keeping'
    enter 'rename best'
    shows '▸ best +finished'
    quick name=second
    eventually listed 'best second'
    dymem remove best
    eventually listed second
    quick name=pair seeds=2
    shows 'pair\.2'
    enter 'note pair not for the selected run'
    shows 'pair is a group'
}
