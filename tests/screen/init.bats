# The user's init.lua, and callbacks, in the workbench.

load tmux

@test "init.lua adds keys and commands, which complete and can be interrupted" {
    mkdir -p .config/dymem
    cat >.config/dymem/init.lua <<'LUA'
local presses = 0
dymem.key("Ctrl-G", function() presses = presses + 1 return "press number " .. presses end)
dymem.command("spinning", "Never end", function() print("round we go") io.flush() while true do end end)
LUA
    open
    write 'spinn'
    press Tab Enter
    shows 'round we go'
    press C-c
    shows 'interrupted'
    press C-g
    shows 'press number 1'
    press C-g
    shows 'press number 2'
}

@test "a broken init.lua is in the log, and a callback outlasts its line" {
    mkdir -p .config/dymem
    echo 'error("boom")' >.config/dymem/init.lua
    open 140 30
    shows 'init.lua:1: boom'
    enter 'r = dymem.train{data="demo", dim=4, epochs=2, wait=false, on_epoch=function(at) last=at.epoch end}'
    shows 'holo-1 finished'
    enter 'last * 617'
    shows '1234'
}
