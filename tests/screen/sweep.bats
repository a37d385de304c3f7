# The Sweep view.

load tmux

# Another process scores x = 1..TRIALS by the grid: the best is 7, 3 fails, and `kind` is idle.
hill() {
    cat >hill.lua <<'LUA'
dymem.sweep{name = arg[1], search = "grid", jobs = 1,
  space = {x = dymem.int(1, tonumber(arg[2])), kind = {"\27[31mred", "blue"}},
  objective = function(s) return assert(s.x ~= 3, "three is out") and 100 - (s.x - 7) ^ 2 end}
LUA
    dymem run hill.lua "$@" >/dev/null 2>&1
}

@test "an empty view says how to start, then follows another process's sweep" {
    open 120 36
    press M-5
    shows 'no sweep yet'
    shows 'sweep data=demo model=holo,tensor'
    hill hill 10
    shows '▸ +7 +winner +100\.00 +7 '
    shows 'trial 20 .* finished · winner 100\.00 · 2 failed'
    shows '│ x +━+ +(100|9[0-9])% '
    shows '╭ best so far'
    shows '╭ x ─.*╭ kind ─'
    run ! has_colour $'\e[31mred'
}

@test "keys and the mouse choose a trial, and Enter opens it" {
    hill hill 10
    open 80 24
    press M-5
    shows '▸ +7 +winner'
    press Down Down
    shows '▸ +6 +finished +99\.000'
    press Enter
    shows 'trial 6 · ranked 3 of 20'
    shows '│ x +6 +7 +1\.\.10'
    press Escape
    shows '▸ +6 +finished'
    click 0 ' 16  finished'
    shows '▸ +16 +finished'
    click 0 ' 16  finished'
    shows 'trial 16 · ranked 5 of 20'
    enter 'trial 3'
    shows 'error .*three is out'
    enter 'trial 99'
    shows 'hill has no trial 99'
    press Escape
    shows '▸ +3 +failed'
    press Right
    shows '╭ kind ─'

    hill other 4
    press F8
    shows '╭ other · grid'
    for size in 20x8 3x3 60x15 250x70; do
        tmux resize-window -x "${size%x*}" -y "${size#*x}"
        press Down Enter Enter
    done
    shows '╭ kind ─.*╭ x ─'
}

@test "a live sweep shows its curves, and the winner leads on to its run" {
    open 120 36
    enter 'sweep name=live data=demo dim=16 epochs=1000 patience=0 speed=4000 hops=1..2'
    press M-5
    shows '▸ +[12] +running +[0-9]'
    shows '╭ running ─.* [━┄╌] 1 '
    enter 'stop'
    shows 'trial .* stopped'
    press F6
    shows 'trial .* searching'
    enter 'stop live'
    shows 'trial .* stopped'

    enter "sweep name=done ${QUICK[*]} hops=1..2 final_seeds=2"
    shows '▸ +[12] +winner +[0-9.]+ +[0-9.]+ ± '
    shows 'finished · winner [0-9.]+ · test [0-9.]+'
    press Enter
    shows '│ test +[0-9.]+ ± '
    shows 'Enter opens its run'
    press Enter
    shows 'dev confusion'
    shows '6 Log +done'
}

@test "a sweep of more events than one reading takes is shown to its end, with its exact scores weighed" {
    hill long 300
    open 120 36
    press M-5
    shows 'trial 600 .* finished · winner 100\.00'
    shows '│ x +━+ +(100|9[0-9])% '
}
