# What the workbench shows.

load tmux

@test "an empty workspace starts the demo, and its panels come alive" {
    shell 120 36
    launch
    shows 'epoch +[0-9]+/[0-9]+ '
    shows '^│ burgers +Nice place but the burgers were awful !.* (positive|negative|neutral) '
    shows '★'
    shows 'positive( +[0-9]+){3} +[0-9.]+ +│'
    press C-c
    shows 'stopped after .*dev macro-F1'
}

@test "a run is paused, resumed and stopped, and is there after a restart" {
    open
    enter "train ${ENDLESS[*]} name=long"
    shows 'long started'
    shows 'left · best dev F1'
    enter pause
    shows ' paused '
    enter "explain It's a nice [place]!"
    shows "│ place +It.*nice place !"
    enter pin
    shows '• place'
    press F6
    shows ' left '
    enter stop
    shows 'long stopped'
    press C-d
    ends_with 0
    launch
    shows '• place +It.*nice place !'
    press M-4
    shows '▸ long +stopped'
    press F7
    shows '▸ first +finished'
}

@test "keys change the hop and the view" {
    open
    shows 'attention · hop ([0-9]+) of \1'
    press F3
    shows 'attention · hop 1 of'
    press F2
    enter 'Nice [place]'
    shows 'every hop'
    press F3
    shows 'attention · hop 1 of'
    press F1
    shows 'explain \[RUNS\] TEXT'
    press F1
    shows 'dev confusion'
}

@test "attention is red, with the term underlined, and wide text lines up" {
    open
    enter 'pin Nice [place] zzqx'
    enter 'pin 屏幕很好 [电池] 很差'
    shows '• 电池'
    shows 'zzqx°'
    screen -e | grep -qP '\x1b\[(\d+;)*4(;\d+)*m(\x1b\[[\d;]+m)*place'
    screen -e | grep '•' | grep -qF $'\e[48;5;'
    [[ $(screen | grep '•' | while read -r row; do wc -L <<<"$row"; done | sort -u) == 100 ]]
}

@test "a long answer takes the screen from its top, scrolls, and reflows" {
    open 80 24
    enter 'help settings'
    shows '› help settings'
    off_screen '^│ speed '
    press PgDn PgDn PgDn PgDn PgDn PgDn PgDn
    shows '^│ speed '
    tmux resize-window -x 150 -y 24
    shows '^│ speed .*Slow down.*full speed'
    press Escape
    shows 'dev confusion'
    enter 'help settings'
    hides 'dev confusion'
    enter 'sort dev'
    shows '1 run · by dev'
}

@test "every view survives every size" {
    open
    for size in "1 1" "7 3" "20 6" "45 12" "200 50"; do
        tmux resize-window -x "${size% *}" -y "${size#* }"
        press F2 F2 F2 F2 F1 F1 Tab C-c
    done
    shows '^╭ loss .{180,}╮$'
}

@test "NO_COLOR gives numbers for weights, and the C locale ASCII" {
    dymem train "${QUICK[@]}" >/dev/null 2>&1
    shell
    launch NO_COLOR=1 LC_ALL=C
    enter 'explain Nice [place]'
    shows '^\| place .*\[place\].*\(0\.[0-9]+\)|^\| place .*\([01]\.[0-9]+\).*\[place\]'
    shows '^\+ loss -'
    run -1 grep -P '[^\x1b\x20-\x7e]|[[;][34][0-8][;m]' <(screen -e)
}

@test "colours follow the terminal's depth and theme" {
    dymem train "${QUICK[@]}" >/dev/null 2>&1
    dymem pin 'Nice [place]' # one row leaves room for the scale, which has every shade
    shell
    for case in 'TERM=screen|[41m' 'TERM=tmux-direct|[48;2;214;31;34m' \
        'COLORTERM=truecolor|[48;2;214;31;34m' 'TERM=screen-256color COLORTERM=24bit|[48;5;160m' \
        'DYMEM_THEME=light|[48;5;203m'; do
        launch "${case%|*}"
        eventually has_colour "${case#*|}"
        press C-d
        ends_with 0
    done
}

@test "a locale that is not installed still gets UTF-8" {
    dymem train "${QUICK[@]}" >/dev/null 2>&1
    shell
    launch LC_ALL=xx_XX.UTF-8
    enter '"é"'
    shows '^ é$'
    shows '^╭ loss'
}

@test "the lattice wraps with its words, and saliency is called so" {
    train_dag
    shell 80 30
    launch
    enter "pin the soup $(printf 'word%.0s ' {1..5})and not very good"
    shows '^╭ gradient saliency .* prior paths'
    shows '^│ +┗━+┛ P\+2 [0-9]+% |P\+2 [0-9]+% ┗━+┛'
    off_screen '┄'
    screen -e | grep -qP '\x1b\[38;5;\d+m[^\x1b]*┗'
    tmux resize-window -x 84 -y 30
    press F2
    shows '^│ +╰┄+[0-9]+%┄+╯'
    shows '╰─+ +│$'         # the trigram leaves one line
    shows '^│ +─+╯ P-1 '   # and merges on the next
}

@test "the workbench follows a run that another process trains, until that is killed" {
    open
    "$DYMEM" train "${ENDLESS[@]}" name=afar checkpoint=0 >/dev/null 2>&1 3>&- &
    local other=$!
    press M-4
    shows 'afar +training' || { kill "$other" && false; }
    enter "show afar"
    press M-1
    shows 'epoch +2/1000' && enter pause && shows ' paused ' || { kill "$other" && false; }
    kill -KILL "$other"
    shows ' interrupted '
    enter "resume speed=0 epochs=3"
    shows 'afar finished'
}
