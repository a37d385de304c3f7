#!/usr/bin/env bash
# bare.sh FOLDER MIRROR [run] [deb] [test]: proves, in a minimal Debian 12, that no step is hidden.
#   run   a user who has only make and sudo types `make run` in a fresh clone, and the demo finishes
#   test  the user then types `make test`
#   deb   the package made from that clone works where apt has installed nothing else
# FOLDER keeps the root, and what was installed in it for as long as share/packages.sh stays the same.
set -euo pipefail
folder=$(realpath -m "$1") mirror=$2 steps=("${@:3}")
((${#steps[@]})) || steps=(run test deb)
root=$folder/root used=$folder/used given=$folder/given inside=$PWD/tests/install/inside
as_user=("$inside" "$root" "$used" runuser -u newcomer -- env -C /home/newcomer)

tmux() { command tmux -u -f /dev/null -S "$folder/tmux" "$@"; }

make_root() {
    # shellcheck disable=SC2016
    [[ $mirror ]] || mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    rm -rf --one-file-system "$root.partial" "$used"
    debootstrap --variant=minbase bookworm "$root.partial" ${mirror:+"$mirror"}
    printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$root.partial/usr/sbin/policy-rc.d"
    mv "$root.partial" "$root"
}

make_user() {
    rm -rf "$used"
    "$inside" "$root" "$used" bash -ec '
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends make sudo
        useradd --create-home --shell /bin/bash newcomer
        echo "newcomer ALL=(ALL) NOPASSWD: ALL" >/etc/sudoers.d/newcomer'
    cp clone/share/packages.sh "$used"
}

shows() { [[ $(tmux capture-pane -p -S -) == *"$1"* ]]; }

step_run() {
    cmp -s clone/share/packages.sh "$used/packages.sh" || make_user
    "${as_user[@]}" sh -c 'rm -rf dymem .local && cp -R /mnt/clone dymem'
    trap 'tmux kill-server' EXIT
    tmux start-server \; set -g remain-on-exit on \; new-session -d -x 100 -y 30 \
        "${as_user[@]}" sh -c 'cd dymem && make run; echo "make ended with $?"'
    echo "Installing, building and opening the workbench; tmux -S $folder/tmux attach shows it."
    local deadline=$((SECONDS + 3600))
    until shows "holo-1 finished" || shows "make ended" || ((SECONDS > deadline)); do sleep 1; done
    tmux capture-pane -p
    shows "holo-1 finished"
    tmux send-keys C-d
    until shows "make ended" || ((SECONDS > deadline)); do sleep 1; done
    shows "make ended with 0"
}

step_test() { "${as_user[@]}" sh -c 'cd dymem && make test'; }

step_deb() {
    "${as_user[@]}" sh -c 'cd dymem && make deb'
    cp "$used"/files/home/newcomer/dymem/build/dymem_*.deb .
    "$inside" "$root" '' bash -ec '
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends /mnt/*.deb
        useradd --create-home newcomer
        su - newcomer -w OPENBLAS_CORETYPE -c "dymem tune demo trials=3 epochs=1 && dymem talk check=true"'
}

mkdir -p "$folder"
[[ -d $root ]] || make_root
rm -rf "$given"
git -c safe.directory='*' clone -q -c advice.detachedHead=false "file://$PWD" "$given/clone"
cd "$given"
for step in "${steps[@]}"; do
    "step_$step"
    echo "In a bare root, this step passed: $step"
done
