#!/usr/bin/env bash
# install.sh PREFIX BUILD, or install.sh PREFIX --remove
# The program finds share/ and the CUDA module beside itself, so all three go in lib/dymem.
# PREFIX/share/dymem would not do: under ~/.local, that is the user's workspace.
set -euo pipefail
umask 022
prefix=${1/#\~\//$HOME/} build=$2

home=$prefix/lib/dymem
command=$prefix/bin/dymem
docs=$prefix/share/doc/dymem
man=$prefix/share/man/man1/dymem.1
bash=$prefix/share/bash-completion/completions/dymem
zsh=$prefix/share/zsh/site-functions/_dymem

if [[ -e $home && ! -f $home/dymem ]]; then
    echo "$home is not an installation of dymem, so it stays as it is; choose another PREFIX" >&2
    exit 1
fi
rm -rf "$home" "$command" "$docs" "$man" "$bash" "$zsh"
[[ $build != --remove ]] || exit 0

install -D "$build/dymem" "$home/dymem"
mkdir -p "$home/share" "$docs" "${command%/*}" "${man%/*}"
[[ ! -e $build/dymem-cuda.so ]] || install -m 644 "$build/dymem-cuda.so" "$home"
cp -R --no-preserve=mode share/{catalogue.json,demo,doc,lua} "$home/share"

ln -sr "$home/dymem" "$command"
ln -sr "$home/share/doc" "$docs/manual"
ln -sr "$home/share/lua" "$docs/examples"
install -m 644 LICENSE "$docs/copyright"
install -D -m 644 share/completion/dymem.bash "$bash"
install -D -m 644 share/completion/dymem.zsh "$zsh"
DYMEM_INIT='' "$build/dymem" help man >"$man"
echo "Installed $command"
