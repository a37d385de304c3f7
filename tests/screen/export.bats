# Exporting the Attention view.

load tmux

@test "an export holds what the view shows, and as many hops as fit" {
    for name in one two; do dymem train "${QUICK[@]}" hops=3 name=$name >/dev/null 2>&1; done
    shell 100 40
    launch
    enter 'pin The [soup] was cold'
    enter 'attention models=one,two Nice [place] but awful [burgers]'
    shows 'hop 3 .*burgers'
    enter 'export view.svg'
    eventually test -e view.svg
    for text in 'attention · every hop' one two 'hop 3' burgers soup; do grep -q ">$text<" view.svg; done

    tmux resize-window -x 100 -y 18
    shows 'hop 3 of 3'
    enter 'export small.html'
    eventually test -e small.html
    grep -q '<h1>attention · hop 3 of 3<' small.html

    # A script does not wait for the screen.
    echo 'dymem.attention{method = "leave-one-out", weights = true} dymem.export{"left.html"}' >left.lua
    enter 'run left.lua'
    eventually test -e left.html
    grep -q '<h1>leave-one-out<' left.html
    grep -q '<small>' left.html

    enter 'export two curves.svg'
    eventually test -e curves.svg
    grep -q '>epoch<' curves.svg
}
