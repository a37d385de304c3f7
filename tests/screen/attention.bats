# The Attention view: typing, choosing, comparing and going back.

load tmux

quick() { dymem train "${QUICK[@]}" "$@" >/dev/null 2>&1; }

attend() {
    open "$@"
    press M-2
    shows 'type a sentence'
}

# The column at which each line that matches the first pattern has the text.
columns_of() {
    screen | grep -E -- "$1" | while IFS= read -r row; do wc -L <<<"${row%"$2"*}"; done | sort -u
}

@test "a sentence is followed key by key, and is never Lua or a command by mistake" {
    attend
    write 'stop by for the [so'
    shows '^│ so +hop 1 +stop.* the so'
    shows '^ text> stop by'
    write 'up] zzqx'
    shows '^│ soup +hop 1 +stop.* the soup zzqx°'
    press Enter
    shows 'type a sentence'
    on_screen '^│ soup +hop 1'
    enter '/print(6 * 7)'
    shows '^ 42$'
    write 'explain first Lovely [staff'
    shows '^│ staff +hop 1 +Lovely staff'
    press C-c
    shows '^│ soup +hop 1'
    enter 'dymem.attention{"Bland [tea]", models = {dymem.model("first")}}[1].aspect'
    shows '^ tea$'
    shows '^│ tea +hop 1'
    enter 'eval demo'
    shows 'first: macro-F1'
    enter 'view log'
    shows '╭ log'
    off_screen 'stop by'
}

@test "keys and the mouse choose the aspect, which is edited and pinned with its sentence" {
    attend
    enter 'Cold soup but lovely staff'
    shows '^│ staff '
    on_screen '^│ soup '
    press S-Right S-Up
    shows '^│ Cold soup +hop 1'
    click 0 lovely
    shows '^│ lovely +hop 1'
    press M-w
    shows '^│ +(0\.[0-9]{2} +){5}'
    press M-e
    shows '^ text> Cold soup but \[lovely\] staff'
    write ' too'
    press F4
    shows '^│ • lovely +hop 1 .* too'
    [[ $(jq -r '.pins[0].text' workspace/pins.json) == 'Cold soup but [lovely] staff too' ]]
}

@test "a category model offers its categories" {
    printf 'text,aspect,label\n' >reviews.csv
    for i in {1..9}; do printf 'good %d,food,positive\nslow %d,service,negative\n' "$i" "$i"; done >>reviews.csv
    dymem train train=reviews.csv task=category epochs=1 dim=8 >/dev/null 2>&1
    shell
    launch
    press M-2
    write 'good'
    shows 'knows +food +service'
    click 0 service
    shows '^│ service +hop 1 +good'
    write ' enough'
    shows '^│ service +hop 1 +good enough'
    off_screen '^│ food'
}

@test "models are compared by each method, and the view reopens so" {
    quick name=tensor model=tensor slices=2 hops=1
    attend 120 40
    enter 'explain first,tensor Nice [place] but the [burgers] were awful'
    shows '^│ burgers +first +hop 1'
    shows 'includes a distance term'
    [[ $(columns_of '^│.* awful' awful | wc -l) == 1 ]]
    press M-i
    shows ' convolution +Nice'
    on_screen ' distance +Nice' && on_screen ' learned +Nice' && on_screen ' slice 2 +Nice'
    press M-m
    shows '╭ leave-one-out'
    shows 'tensor +Nice .*[01]\.[0-9]{2}( +(neg|neu|pos) 0\.[0-9]{2}){2} +│'
    press M-m
    shows '╭ integrated gradients'
    press C-d
    ends_with 0
    launch
    write 'Cold [soup]'
    shows '^│ +tensor +Cold soup'
    on_screen '╭ integrated gradients'
    press C-u
    enter 'remove tensor'
    write 'Cold [soup]'
    shows '^│ soup +Cold soup'
}

@test "a finished run is scrubbed by keys and mouse, and played" {
    attend
    enter 'pin Nice [place]'
    shows '• place'
    press Left Left
    shows '╭ attention .* epoch 1\.5 '
    click 0 ▁
    shows '^│ epoch 0 of 2 '
    press Right M-p
    shows '^│ ▸ epoch '
    shows '^│ best: epoch '
    off_screen 'replay'
}

@test "long and wide text wraps in step, and scrolls" {
    attend 60 16
    enter "/attention hop=all $(printf '屏幕 cafe\u0301 😀 %.0s' {1..30}) [soup] last"
    shows 'PgDn'
    [[ $(screen | grep '^│' | while read -r row; do wc -L <<<"$row"; done | sort -u) == 60 ]]
    scrolled() { press PgDn && on_screen ' last'; }
    eventually scrolled
}

@test "the last of many pins is reached by scrolling, and the first again" {
    mkdir -p workspace
    jq -n '{format: 1, pins: [range(40) | {text: "Nice [place] no\(.)"}]}' >workspace/pins.json
    open 80 16
    press M-2
    shows ' no0°'
    turned() { press "$1" && on_screen "$2"; }
    eventually turned PgDn ' no39°'
    eventually turned PgUp ' no0°'
}

@test "a still screen sends nothing" {
    attend
    enter 'Nice [place]'
    shows '^│ place '
    press Left
    shows '╭ attention .* epoch 2 '
    # A repaint shows that the pipe hears what is sent.
    tmux pipe-pane "cat >>$PWD/sent"
    press C-l
    eventually grep -q 'Shift-' sent
    sleep 0.5
    size=$(wc -c <sent)
    sleep 1.2
    [[ $(wc -c <sent) == "$size" ]]
}
