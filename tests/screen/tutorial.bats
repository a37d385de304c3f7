# The tutorial's own commands, in order, read from the manual of the program under test.

load tmux

# What the screen must show once a line of the tutorial has been typed; other lines need only succeed.
outcome_of() {
    case $1 in
    dymem) echo 'epoch +[0-9]+/[0-9]+ ' ;;
    set\ speed*) echo 'holo-1 finished' ;;
    explain*) echo 'staff .*(positive|negative|neutral)' ;;
    errors) echo 'and [0-9]+ more|mistakes in' ;;
    dymem\ data*) echo '^task +term' ;;
    dymem\ train*) echo '^dev: macro-F1' ;;
    cat\ *) echo '^1,Great pizza.*,service,' ;;
    dymem\ sweep*) echo 'the best model is the run' ;;
    dymem\ runs*) echo '^sweep-1\.[0-9]+\.[0-9]+ +finished' ;;
    dymem\ run\ *) echo '^3\s+[0-9.]+\s+(positive|negative|neutral)' ;;
    dymem\ talk) echo 'Aspect sentiment with memory networks' ;;
    esac
}

give_the_talk() {
    press End && shows 'Try it on your own data'
    press C-q C-q
}

@test "the tutorial works as it is written" {
    [[ -z $DYMEM_SANITIZE ]] || skip "each of its commands has a test of its own"
    page=$(dymem doctor --json | jq -r .manual)/tutorial.md
    sed -n '/^```lua$/,/^```$/{//!p}' "$page" >hops.lua
    mapfile -t lines < <(sed -nE 's/^    (\$|dymem>) /\1 /p' "$page")
    ((${#lines[@]} > 10))

    shell 120 50
    enter "PATH='${DYMEM%/*}':\$PATH"
    given=0
    for line in "${lines[@]}"; do
        typed=${line#* }
        if [[ $line == \$* ]]; then
            enter "clear; $typed; echo command $((++given)) gave \$?"
        else
            enter "$typed"
        fi
        shows "$(outcome_of "$typed")"
        case $line in
        "$ dymem") ;;
        "$ dymem talk") give_the_talk ;&
        "$ "* | "dymem> quit") shows "^command $given gave 0$" ;;
        esac
    done
}
