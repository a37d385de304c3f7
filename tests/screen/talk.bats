# Giving a talk.

load tmux

write_deck() {
    cat >deck.lua <<'LUA'
local talk = require "dymem.talk"
local quick = { data = "demo", epochs = 2, dim = 8, patience = 0 }
local one = talk.model("One", quick, { model = "holo" })
local two = talk.model("Two", quick, { model = "memnn" })
talk.title { "Hello", "the subtitle" }
talk.text { "Words", "Some *plain* words\n\n- an item \27[31m" }
talk.train { "Slow", model = one, seconds = 3000, sentence = "Nice [place]" }
talk.train { "Fast", model = one, seconds = 1 }
talk.curves { "Curves", models = { one, two } }
talk.confusion { "Confusion", model = two }
talk.attention { "Look", models = { one, two }, sentence = "Nice [place] but awful [burgers]" }
talk.attention { "Why", models = one, sentence = "Nice [place]", method = { "attention", "leave-one-out" } }
talk.prompt { "Ask", model = two, lines = { "6 * 7", "explain Bland [soup]" } }
LUA
}

# present SCENE HEADING, at 60x16
present() {
    write_deck
    shell 60 16
    sed -i "s/exec \"\$DYMEM\"/& talk deck.lua scene=$1/" launch
    enter 'clear; sh launch'
    shows "$2"
}

save() { sed "$1" deck.lua >deck.new && mv deck.new deck.lua; }

@test "a clicker steps through every kind of scene, and its other buttons do no harm" {
    present 1 'the subtitle'
    has_colour $'\e[7m' # the title's large letters
    pane_is '#{cursor_flag}' 0
    press PPage F5 Escape && press S-F5 Tab C-c C-d C-z C-q x C-q x NPage
    shows '• an item ␛'
    on_screen 'Some plain words'
    write . && hides Words
    press NPage && shows Words
    write b && hides Words
    write b && shows Words
    press Right && shows 'place +Nice +place' && shows 'epoch [01]/2'
    press Down && shows 'epoch 2/2.*finished'
    press Space && shows 'One .*Two'
    press Enter && shows 'negative +[0-9]+ +[0-9]+'
    press NPage && shows 'Two +Nice'
    write b && press F5 Tab && write b && press Right
    shows 'leave-one-out'
    write b && press Right Right NPage && shows 'dymem> 6 \* 7'
    press C-q C-q
    ends_with 0
    [[ $(dymem runs --json) == '[]' && $(ls workspace/talks | wc -l) == 2 ]]
}

@test "going back to a training scene replays it" {
    present 4 'finished'
    press NPage && shows Curves
    tmux pipe-pane "cat >'$PWD/sent'"
    press PPage && eventually grep -qE 'working|left' sent
    shows 'epoch 2/2.*finished'
}

@test "the speaker types into an attention scene, leaves for the workbench, and comes back" {
    present 7 'Two +Nice'
    write 'bland [soup]'
    shows 'Two +bland +soup' && hides burgers
    press C-u && shows burgers
    enter quit && hides burgers
    enter 'rude [staff]' && shows 'One +rude +staff'
    press C-t && shows 'back to the talk'
    enter 'explain Two Lovely [pasta]' && shows 'pasta +Lovely'
    enter 'rename One other' && shows "from the talk's deck"
    enter 'os.exit(3)'
    enter '6 * 7' && shows '^ *42'
    press C-d && shows 'One +rude +staff'
    press C-c && shows burgers
    press NPage && shows Why
    write 'cold [tea]'
    both() { [[ $(screen | grep -cE 'tea +cold') == 2 ]]; }
    eventually both
}

@test "a long sentence takes the heading's room, and is then cut at a whole row" {
    present 7 '^ Look'
    long='The [pizza] was really delicious but the [waiter] was rude and we waited for an hour, and then for another hour, and then left'
    enter "$long"
    rows_are_whole() { [[ $(screen | grep -c 'then left') == 4 ]] && off_screen 'Look|…'; }
    eventually rows_are_whole
    enter "$long with no [tip]"
    shows '^ +…$'
    press C-c
    shows '^ Look'
}

@test "nothing typed in a prompt scene ends the talk" {
    present 9 'dymem> 6 \* 7'
    press Enter && shows '^ *42'
    press Enter && shows 'soup +Bland'
    enter 'trian' && shows 'did you mean train'
    enter 'error("oops")' && shows oops
    enter 'os.exit(3)' && hides oops
    enter 'while true do end' && shows 'Lua working'
    press C-c && shows interrupted
    press C-c C-c C-d C-d C-r C-d C-c
    enter 'while true do end' && shows 'Lua working'
    press Home && shows 'the subtitle'
}

@test "a saved deck reloads at the same scene, and a broken one leaves the old in place" {
    present 2 'plain'
    save 's/^talk.title.*/&\ntalk.title "New"/; s/plain/fancy/'
    shows 'Some fancy words'
    echo 'talk.oops()' >>deck.lua
    shows 'deck.lua:15: there is no talk.oops'
    on_screen fancy
    save 's/talk.oops()/while true do end/'
    save 's/fancy/stuck/' && shows 'reloading'
    save '/while true/d; s/stuck/mended/; s/"memnn"/"tensor"/'
    shows mended && hides 'deck.lua|reloading'
    [[ $(ls workspace/talks | wc -l) == 3 ]]
    run ! has_colour '[48;5;'
    echo 'talk.theme "light"' >>deck.lua
    eventually has_colour '[48;5;'
}

@test "every scene survives a tiny terminal" {
    present 1 'the subtitle'
    for size in '1 1' '9 3' '24 7'; do
        tmux resize-window -x "${size% *}" -y "${size#* }"
        for _ in {1..8}; do press NPage && write 'a [b]' && sleep 0.02; done
        press C-c Home
    done
    tmux resize-window -x 60 -y 16
    shows 'the subtitle'
}

@test "a still scene sends nothing" {
    present 7 'Two +Nice'
    tmux pipe-pane "cat >'$PWD/sent'"
    press F5 Escape # the first key takes the hint away
    hides clicker
    eventually test -s sent
    sleep 0.3
    before=$(wc -c <sent)
    press F5 Escape
    sleep 1
    [[ $(wc -c <sent) == "$before" ]]
}

@test "a talk that is started at the prompt ends there" {
    write_deck
    open 80 24
    enter 'scene next' && shows 'no talk is being given'
    enter 'talk deck.lua scene=6' && shows 'gold.pred'
    press C-t && shows 'back to the talk'
    enter 'scene 2' && shows 'Some plain words'
    press C-t && enter talk && shows 'Some plain words'
    press C-q C-q && shows '^dymem>' && shows 'first ·'
    enter 'show Two' && shows 'no run is named Two'
}

@test "a prompt scene lists a loaded run's errors, and compares it on dev" {
    open 100 36
    cat >deck.lua <<'LUA'
local talk = require "dymem.talk"
talk.prompt { "Ask", model = talk.load("One", "first"), lines = { "errors rows=1", "compare One first" } }
LUA
    enter 'talk deck.lua' && shows 'dymem> errors rows=1'
    press Enter && shows '1\. gold '
    press Enter && shows 'One ties with first'
}
