#!/usr/bin/env bash
# picture.sh PROGRAM OUT.png: photographs the workbench in xterm, at the end of its first run.
set -euo pipefail
[[ ${PICTURE_DISPLAY:-} ]] || PICTURE_DISPLAY=1 exec xvfb-run -a -s '-screen 0 2400x1600x24' "$0" "$@"
program=$(realpath "$1") out=$2

work=$(mktemp -d)
tmux() { command tmux -u -f /dev/null -S "$work/tmux" "$@"; }
trap 'tmux kill-server; wait; rm -rf "$work"' EXIT

await() {
    local deadline=$((SECONDS + 120))
    until "$@"; do
        ((SECONDS < deadline)) || { echo "picture.sh: never happened: $*" >&2 && exit 1; }
        sleep 0.2
    done
}
on_screen() { [[ $(tmux capture-pane -p) == *"$1"* ]]; }

export LC_ALL=C.UTF-8
tmux start-server \; set -g status off \; new-session -d -x 110 -y 32 \
    env -i LC_ALL=$LC_ALL TERM=tmux-256color HOME="$work" DYMEM_THEME=dark "$program"
xterm -fa 'DejaVu Sans Mono' -fs 14 -geometry 110x32+0+0 -b 14 -bw 0 -bg '#121212' -fg white \
    -tn xterm-256color -e tmux -u -S "$work/tmux" attach &
await on_screen 'holo-1 finished'
tmux send-keys -l 'explain The [soup] was bland but the [staff] were lovely'
await on_screen 'were lovely'
sleep 1 # for xterm to draw it
import -window root -trim +repage +dither -colors 128 -strip "PNG8:$out"
echo "Made $out"
