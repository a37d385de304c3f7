# Every way out leaves a sane terminal, and loses no run.

load tmux

start_long_run() {
    open
    enter "train ${ENDLESS[*]} name=long"
    shows 'left · best dev F1'
}

@test "os.exit saves the run, and gives the status" {
    start_long_run
    enter 'os.exit(3)'
    ends_with 3
    [[ $(state_of long) == stopped ]]
}

is_stopped() { [[ $(state_of long) == stopped ]]; }

@test "a terminal that goes away does not take the run with it" {
    start_long_run
    tmux new-session -d -s other 3>&-
    tmux kill-session -t 0
    eventually is_stopped
    eventually has_gone "$(<pid)"
    rm pid
}

has_gone() { [[ $(ps -o state= -p "$1") != [RSD] ]]; }

@test "Ctrl-Z gives the terminal back, and fg repaints it" {
    open
    write 'half a line'
    press C-z
    shows Stopped
    eventually pane_is '#{alternate_on}' 0
    enter fg
    shows '^dymem> half a line$'
    press C-u
    enter quit
    ends_with 0
}

@test "a crash restores the terminal" {
    open
    kill -ABRT "$(<pid)"
    ends_with 134
}

traffic() { grep -E '^[rw]char' "/proc/$(<pid)/io"; }
is_asleep() { [[ $(traffic) == $(sleep 0.6 && traffic) ]]; }

@test "an idle workbench reads and draws nothing" {
    open
    eventually is_asleep
}

@test "in the shell, a terminal gets a progress bar that leaves no trace" {
    shell
    enter "\"\$DYMEM\" train ${ENDLESS[*]} name=long"
    shows '^epoch .*━.* left · best dev F1'
    press C-c
    shows '^long stopped'
    off_screen '━'
}

@test "a script that cannot be interrupted does not stop the way out" {
    start_long_run
    enter 'io.open("started", "w"):close() return ("a"):rep(5000):find(".-.-.-.-.-b")'
    eventually test -e started
    press C-d
    ends_with 0
    [[ $(state_of long) == stopped ]]
}
