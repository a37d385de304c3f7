#!/bin/sh
# Installs the system packages that are missing from the named groups, which are listed below.
# Off Debian and Ubuntu it installs nothing, and lists what to get when the build would fail.
set -eu

build="gcc libc6-dev pkg-config libncurses-dev libreadline-dev liblua5.4-dev libopenblas-dev
       libfftw3-dev libglib2.0-dev libxml2-dev libjansson-dev libxxhash-dev
       libicu-dev libarchive-dev libisal-dev libcurl4-openssl-dev ca-certificates"
test="g++ libcmocka-dev bats jq tmux procps ncurses-term
      libxml2-utils librsvg2-bin texlive-latex-base poppler-utils"
lint="clang-format clang-tidy lua-check python3-venv"
python="python3-venv"
bench="time"
bundle="python3 xz-utils libacl1-dev libbz2-dev liblz4-dev liblzma-dev libzstd-dev nettle-dev"
fuzz="clang libclang-rt-dev"
slurm="slurmctld slurmd slurm-client munge faketime libnss-wrapper"
deb="dpkg-dev"
installed="git man-db zsh bash-completion"
bare="git debootstrap"
picture="xterm xvfb xauth imagemagick fonts-dejavu-core"

wanted=
for group; do
    case $group in
    build) wanted="$wanted $build" ;;
    test) wanted="$wanted $test" ;;
    lint) wanted="$wanted $lint" ;;
    python) wanted="$wanted $python" ;;
    bench) wanted="$wanted $bench" ;;
    bundle) wanted="$wanted $bundle" ;;
    fuzz) wanted="$wanted $fuzz" ;;
    slurm) wanted="$wanted $slurm" ;;
    deb) wanted="$wanted $deb" ;;
    installed) wanted="$wanted $installed" ;;
    bare) wanted="$wanted $bare" ;;
    picture) wanted="$wanted $picture" ;;
    *) echo "packages.sh: no group is named $group" >&2 && exit 2 ;;
    esac
done

if ! command -v apt-get >/dev/null; then
    # shellcheck disable=SC2086
    pkg-config --exists ${LIBRARIES:-} 2>/dev/null && exit
    echo "dymem needs your system's equivalents of these Debian packages:" $wanted >&2
    exit 1
fi

# shellcheck disable=SC2086
present=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' $wanted 2>/dev/null || true)
missing=
for package in $wanted; do
    echo "$present" | grep -qxF "installed $package" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

[ "$(id -u)" = 0 ] && sudo= || sudo="sudo "
install="apt-get install -y --no-install-recommends$missing"
echo "Installing what dymem needs:"
echo "  ${sudo}apt-get update && $sudo$install"
${sudo}apt-get update -qq
${sudo}env DEBIAN_FRONTEND=noninteractive $install

# The tests start daemons of their own, so the services that came with these packages stay off.
for package in $missing; do
    case $package in
    slurmctld | slurmd | munge)
        ${sudo}update-rc.d "$package" disable
        ${sudo}invoke-rc.d --quiet "$package" stop
        ;;
    esac
done
