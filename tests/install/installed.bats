# What only an installed dymem has. installed.sh runs this.

load ../screen/tmux

PREFIX=${DYMEM%/bin/dymem}

@test "it finds its manual and its Lua examples" {
    run -0 dymem doctor --json
    manual=$(jq -r .manual <<<"$output") examples=$(jq -r .examples <<<"$output")
    [[ $manual == "$PREFIX"/* ]]
    cmp "$manual/reference.md" "$PREFIX/share/doc/dymem/manual/reference.md"
    cmp "$examples/talk.lua" "$PREFIX/share/doc/dymem/examples/talk.lua"
    run -0 dymem run "$examples/compare.lua" epochs=1 dim=8
    [[ $output == *holo* ]]
}

@test "it finds its CUDA module" {
    [[ $NVCC ]] || skip "none was built"
    run -0 dymem doctor --json
    holds '.gpu | test("module") | not'
}

@test "man finds the page, which has every command and no fault" {
    MANWIDTH=200 man --warnings dymem >page 2>warnings
    diff /dev/null warnings
    dymem help commands --json | jq -r '"   " + .commands[].name' >usages
    [[ $(grep -cFxf usages page) == "$(wc -l <usages)" ]]
}

# completes SHELL SET-UP
completes() {
    mkdir data 'my data'
    touch 'my data/a (1).csv'
    tmux new-session -d -x 100 -y 30 "env PS1='$ ' XDG_DATA_DIRS=$PREFIX/share $1" 3>&-
    enter "$2; echo ready \$?"
    shows '^ready 0$'
    write $'dymem tra\tmod\tte\ttest=my\t\t--epoch\t'
    shows '^\$ dymem train model=tensor test=my\\ data/a\\ \\\(1\\\)\.csv --epochs$'
    press C-u
    write $'dymem dat\t~/my\t\t'
    shows '^\$ dymem data ~/my\\ data/a\\ \\\(1\\\)\.csv$'
}

@test "bash completes" {
    completes 'bash --norc' '. /usr/share/bash-completion/bash_completion'
}

@test "zsh completes" {
    completes 'zsh -f' "fpath+=$PREFIX/share/zsh/site-functions; autoload compinit; compinit -D"
}
