#!/usr/bin/env bash
# installed.sh BUILD NVCC: an ordinary user installs a clone of this repository, and makes its package.
# With the clone deleted and this checkout hidden, each installation must then pass the tutorial's
# test and installed.bats. All of it happens in a view of this machine that is thrown away.
set -euo pipefail
export LC_ALL=C.UTF-8

# The clone is given BUILD's objects, and compiles only what differs from the working tree.
prepare() {
    local build=$1 clone=$2/clone
    git -c safe.directory='*' clone -q -c advice.detachedHead=false "file://$PWD" "$clone"
    mkdir -p "$clone/$build"
    (cd "$build" && find datasets engine sessions scripting tui -name '*.[od]' && find . -maxdepth 1 -name '*.so') |
        tar -cf - -C "$build" -T - | tar -xmf - -C "$clone/$build"
    git -c safe.directory='*' diff --name-only -z HEAD | (cd "$clone" && xargs -0r touch -c)
}

as_user() { runuser -u newcomer -- env -u TMPDIR HOME=/home/newcomer "$@"; }

try() {
    echo "Installed in $1:"
    as_user NVCC="$nvcc" DYMEM="$1/bin/dymem" PATH="$1/bin:$PATH" \
        bats --print-output-on-failure tests/screen/tutorial.bats tests/install/installed.bats
}

install_and_try() {
    local checkout=$1 nvcc=$3 options=(BUILD="$2" NVCC="$3")
    useradd --create-home newcomer
    cd /home/newcomer
    cp -a /mnt/clone /mnt/clone/tests .
    chown -R newcomer: .
    umount /mnt
    mount --mkdir -t tmpfs none "$checkout"

    as_user make -C clone --no-print-directory "${options[@]}" deb
    as_user make -sC clone "${options[@]}" install DESTDIR="$PWD/a stage" PREFIX=/opt
    "a stage/opt/bin/dymem" --version
    as_user make -sC clone uninstall DESTDIR="$PWD/a stage" PREFIX=/opt
    find "a stage" -name '*dymem*' -o ! -type d | diff /dev/null -
    as_user install -D /dev/null mine/lib/dymem/notes
    as_user make -sC clone uninstall PREFIX="$PWD/mine" 2>/dev/null || true
    test -e mine/lib/dymem/notes
    as_user make -sC clone "${options[@]}" install PREFIX="$PWD/.local"
    mv clone/"$2"/dymem_*.deb .
    rm -rf clone

    try "$PWD/.local"
    rm -rf .local
    # Slim images leave out what packages put in /usr/share/doc and /usr/share/man.
    dpkg --no-triggers --force-unsafe-io --path-include='*' --install dymem_*.deb
    try /usr
}

if [[ $1 == --inside ]]; then
    install_and_try "${@:2}"
else
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    prepare "$1" "$work"
    cp tests/install/inside "$work"
    env -C "$work" ./inside / '' bash -c "$(<"$0")" installed.sh --inside "$PWD" "$1" "$2"
fi
