#!/usr/bin/env bash
# deb.sh BUILD VERSION: packs what `make install` installs, as BUILD/dymem_VERSION_ARCH.deb.
set -euo pipefail
umask 022
build=$1 version=$2
architecture=$(dpkg --print-architecture)
package=$build/dymem_${version}_$architecture.deb

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/debian/dymem

share/release/install.sh "$root/usr" "$build" >/dev/null
binaries=("$root"/usr/lib/dymem/dymem*)
strip --strip-unneeded "${binaries[@]}"
gzip -9n "$root/usr/share/man/man1/dymem.1"
mv "$root"/usr/share/zsh/{site-functions,vendor-completions}

cd "$work"
mkdir "$root/DEBIAN"
touch debian/control
libraries=$(dpkg-shlibdeps -O "${binaries[@]}")
cat >"$root/DEBIAN/control" <<CONTROL
Package: dymem
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-$(id -un)} <${DEBEMAIL:-$(id -un)@localhost}>
Installed-Size: $(du -sk "$root/usr" | cut -f 1)
Depends: ${libraries#shlibs:Depends=}, ca-certificates
Suggests: bash-completion, ncurses-term
Section: science
Priority: optional
Description: terminal workbench for sentiment models
 Trains and explains models of sentiment and aspect sentiment, searches their
 settings and presents them in talks, from a prompt, the shell or Lua.
CONTROL
(cd "$root" && find usr -type f -exec md5sum {} + | sort -k 2 >DEBIAN/md5sums)

cd "$OLDPWD"
dpkg-deb --root-owner-group -z2 --build "$root" "$package" >/dev/null
echo "Made $package"
