# Editing, completion, and Lua at the prompt.

load tmux

@test "the line is edited with readline's keys, and the cursor counts columns" {
    open
    write 'x电池é'
    shows '^dymem> x电池é$'
    eventually pane_is '#{cursor_x}' 13
    press Home DC End Left BSpace F12
    shows '^dymem> 电é$'
    eventually pane_is '#{cursor_x}' 9
    press C-c
    shows '^dymem>$'
}

@test "history outlasts a restart, and Ctrl-R searches it" {
    open
    enter '"café" .. 1'
    enter '2 + 2'
    shows '^ 4$'
    press C-d
    ends_with 0
    launch
    press C-r
    write 'fé'
    shows "reverse-i-search.*fé': \"café\""
    press Enter
    shows '^ café1$'
    press C-r 2 C-c
    shows '^dymem>$'
}

@test "Tab completes commands, settings, values, runs and paths" {
    touch 'my reviews.csv'
    open
    press t r a Tab m o d e l Tab t e Tab t e s Tab m y Tab
    shows '^dymem> train model=tensor test="my reviews.csv"$'
    press C-c s h Tab Tab
    shows '^dymem> show first$'
    press C-c p Tab
    shows '│ pause +pick +pin'
}

@test "a paste waits for Enter, and then runs in order" {
    open
    tmux set-buffer $'for i = 1, 2 do\n  total = (total or 40) + 1\nend\ntotal\n'
    tmux paste-buffer -p
    shows '^ +total$'
    off_screen '›'
    press Enter
    shows '^ 42$'
}

@test "mistakes get one line each, and unfinished Lua continues" {
    open 100 50
    enter 'trian model=holo'
    shows '^ no command is named trian; did you mean train\?$'
    enter 'train train=absent.csv'
    shows '^ .*absent.csv.*[Nn]o such file'
    enter 'nothing.here = 1'
    shows '^ lua:1: attempt to index a nil value'
    enter 'data = {b = 2, a = {1,'
    shows '^  \.\.\.>'
    enter '"x"}}'
    enter '(data)'
    shows '^ \{a = \{1, "x"\}, b = 2\}$'
}

@test "what Lua writes goes to the log, made harmless" {
    open 100 50
    enter 'print("a\27[2Jb") io.stderr:write("c\n") os.execute("echo d") io.write("e", #io.read("a"))'
    shows '^ e0$'
    [[ $(screen | grep -A3 '^ a') == $' a␛[2Jb\n c\n d\n e0' ]]
    on_screen 'dev confusion'
}

@test "Ctrl-C stops an endless loop, which commands can overtake" {
    open
    enter 'while true do end'
    shows 'Lua working'
    enter runs
    shows 'first +finished'
    press C-c
    shows '^ interrupted$'
    enter '6 * 7'
    shows '^ 42$'
}

@test "a script runs in the background, however much it prints" {
    echo 'while true do print("tick") end' >script.lua
    open
    enter 'run script.lua'
    shows '^ tick$'
    write 'still here'
    shows '^dymem> still here$'
    press C-c C-c
    shows '^ interrupted$'
}
