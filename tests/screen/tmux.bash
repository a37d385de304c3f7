# Drives the real program in tmux, from a shell, on a server of the test's own.

load ../cli/helpers

tmux() { command tmux -u -f /dev/null -S "$BATS_TEST_TMPDIR/tmux" "$@"; }

teardown() {
    local closed=0
    if [[ -S $BATS_TEST_TMPDIR/tmux ]]; then
        screen
        # An orderly exit is part of every test, and lets LeakSanitizer have its say.
        [[ ! -e pid || -e status ]] || { kill "$(<pid)" && ends_with 0; } || closed=1
        tmux kill-server
    fi
    common_teardown && return $closed
}

screen() { tmux capture-pane -p "$@"; }
press() { tmux send-keys "$@"; }
write() { tmux send-keys -l -- "$1"; }
enter() { write "$1" && press Enter; }

on_screen() { screen | grep -qE -- "$1"; }
off_screen() { ! on_screen "$1"; }
shows() { eventually on_screen "$1"; }
hides() { eventually off_screen "$1"; }
has_colour() { screen -e | grep -qF -- "$1"; }
pane_is() { [[ $(tmux display-message -p "$1") == "$2" ]]; }

# mouse BUTTON COLUMN ROW, from 1: 0 is the left button, 2 the right, and 64 the wheel going up.
mouse() { write $'\e['"<$1;$2;$3M"$'\e['"<$1;$2;$3m"; }

# click BUTTON TEXT, on the first place where the screen has it.
click() {
    local found before
    found=$(screen | grep -nF -m1 -- "$2")
    before=${found#*:} before=${before%%"$2"*}
    mouse "$1" $((${#before} + 1)) "${found%%:*}"
}

# shell [COLUMNS ROWS]
shell() {
    tmux new-session -d -x "${1:-100}" -y "${2:-30}" \
        "env TERM=tmux-256color PS1='$ ' DYMEM='$DYMEM' bash --norc" 3>&-
    # The program's exit status, and the terminal's modes around it, are left in files.
    cat >launch <<'SH'
stty -g >modes.before
sh -c 'echo $$ >pid; exec "$DYMEM"'
echo $? >status.new
stty -g >modes.after
mv status.new status
SH
}

# launch [VARIABLE=VALUE...]
launch() {
    rm -f pid status
    enter "clear; env $* sh launch"
    shows '^dymem>'
}

# Opens the workbench on one finished run, so that the demo does not start.
open() {
    dymem train "${QUICK[@]}" name=first >/dev/null 2>&1
    shell "$@"
    launch
}

terminal_is_sane() {
    eventually pane_is '#{alternate_on} #{cursor_flag} #{mouse_any_flag}' '0 1 0'
    cmp modes.before modes.after
}

ends_with() {
    eventually test -e status
    [[ $(<status) == "$1" ]] && terminal_is_sane
}

state_of() { dymem show "$1" --json | jq -r .state; }
