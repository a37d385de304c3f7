# The Errors view, and themes.

load tmux

ask() { dymem errors first "${@:2}" --json | jq -r "$1"; }

@test "keys and the mouse choose a cell, and an example is edited and pinned" {
    open 120 30
    shows 'gold.*neg'
    click 0 " $(ask '.scores.confusion[2][2]') "
    shows "╭ $(ask '.scores.confusion[2][2]') positive, answered rightly"
    press Right
    shows "╭ $(ask .count) mistakes"
    press S-Down S-Right S-Right
    cell=(gold=negative predicted=positive)
    shows "╭ $(ask .count "${cell[@]}") negative taken for positive"
    press Down
    shows ' attention .* 2 of [0-9]+ '

    typed=$(ask '.examples[1] | "\(.text[:.from])[\(.aspect)]\(.text[.to:])"' "${cell[@]}")
    press F4
    eventually grep -qsF "$typed" workspace/pins.json
    press Enter
    shows '^╭ as edited'
    [[ $(screen) == *"text> ${typed:0:100}"* ]]
    press C-u
    write 'An awful [soup] today'
    shows '│ soup +An awful soup today'
    press F4
    eventually grep -qF 'An awful [soup] today' workspace/pins.json
    press Escape
    hides 'as edited|awful \[soup'
    shows ' 2 of [0-9]+ '
}

@test "a slice is scored beside the whole, on dev or a file, in a small terminal" {
    open 80 24
    press M-3
    shows "opposite +$(ask .opposite.examples) "
    shows 'Enter edit +F4 pin +Alt-o opposite'
    press M-o
    shows "╭ $(ask .count opposite=true) mistakes? · opposite"
    enter 'slice word=but'
    shows "slice +$(ask .slice.examples opposite=true word=but) "
    enter 'slice word=xyzzy'
    shows 'no example passes'
    press M-0
    shows "╭ $(ask .count) mistakes ─"
    enter 'errors on=demo gold=neutral'
    shows "╭ $(ask .count on=demo gold=neutral) neutral taken for another label"
    shows '^╭ demo '
}

@test "a text's own brackets are not taken for terms" {
    open 80 24
    printf 'text,aspect,label\nThé [sic] soup was cold,soup,neutral\n' >one.csv
    enter "errors on=one.csv gold=neutral predicted=$(dymem predict first one.csv --json | jq -r .label)"
    shows '^╭ 1 neutral'
    press Enter
    shows 'text> Thé \(sic\) \[soup\] was cold'
    off_screen 'Enter edit'
}

@test "a live run is followed, but the list holds still while it is read" {
    shell 120 30
    dymem train "${QUICK[@]}" name=first >/dev/null 2>&1
    launch
    enter "train ${ENDLESS[*]} name=live"
    press M-3
    shows '^╭ dev · epoch [1-9]'
    press Down
    shows ' 2 of [0-9]+ '
    enter stop
    shows 'live stopped'
    on_screen '^╭ dev · epoch'
    press Up
    shows '^╭ dev ─'
    shows "╭ $(dymem errors live --json | jq .count) mistakes"
}

@test "a theme paints its page at once, in the shell too, and is there next time" {
    open
    page='[48;5;231m'
    shows '^╭ loss'
    run ! has_colour "$page"
    enter 'theme light'
    eventually has_colour "$page"
    press C-d
    ends_with 0
    enter 'clear; "$DYMEM" runs'
    shows 'first +finished'
    has_colour "$page"
    launch TERM=screen
    eventually has_colour '[47m'
    enter 'theme auto'
    eventually eval '! has_colour "[47m"'
}
