#!/usr/bin/env bash
# usage: tests/cuda/bundle.sh BUILD MODULE_SOURCE... -- NVCC_FLAG...
# Packs all that check.py needs on a host with only CUDA, Python and the peers. It keeps the
# repository's layout, so the scripts find their files in the same places.
set -euo pipefail
most=55000000
build=$1
shift
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
into=$stage/dymem-gpu-check
programs=("$build"/tests/cuda/{checker.bundled,parity_test.bundled,shim.so})

mkdir -p "$into"/{build/tests/cuda,lib,include}
PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=tests/cuda python3 -c \
    'import check; print(*check.find_data().values(), sep="\n")' | while read -r file; do
    install -Dm644 "$file" "$into/data/$(basename "$(dirname "$file")")/$(basename "$file")"
done
cp --parents LICENSE tests/cuda/{check.py,peers.py,lexicon.txt} tests/bench/*_peer.py share/demo/*.xml "$into"
cp "$build/dymem-cuda.so" "$into/build"
for program in "${programs[@]}"; do
    install -s "$program" "$into/build/tests/cuda/$(basename "$program" .bundled)"
done

# The C and C++ runtimes stay the host's, because NVIDIA's driver loads into the same process.
ldd "${programs[@]}" | awk '$2 == "=>" && $1 !~ /^lib(c|m|stdc\+\+|gcc_s)\./ { print $3 }' | sort -u |
    xargs cp -Lt "$into/lib"

# The module's source, for a host whose driver is older than this machine's toolkit.
while [[ $1 != -- ]]; do
    cp --parents "$1" "$into"
    shift
done
shift
cp -r "$(pkg-config --variable=includedir glib-2.0)"/glib-2.0/{glib,glib.h} \
    "$(pkg-config --variable=libdir glib-2.0)/glib-2.0/include/glibconfig.h" "$into/include"
cat >"$into/check" <<SCRIPT
#!/usr/bin/env bash
# usage: check [--rehearse | --rebuild]; the second compiles the module with this host's nvcc first.
set -eu
cd "\$(dirname "\$0")"
PATH+=:/usr/local/cuda/bin
if [[ \${1:-} == --rebuild ]]; then
    shift
    nvcc ${*@Q} -isystem include engine/cuda/module.cu -o build/dymem-cuda.so
fi
DYMEM_DATA=data exec "\${PEER_PYTHON:-python3}" tests/cuda/check.py build "\$@"
SCRIPT
chmod +x "$into/check"

archive=$build/dymem-gpu-check.tar.xz
tar -C "$stage" --owner=0 --group=0 -I 'xz -T0 -3' -cf "$archive" dymem-gpu-check
size=$(stat -c %s "$archive")
glibc=$(find "$into"/{lib,build} -type f -exec objdump -T {} + | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -1)
echo "$archive: $((size / 1000000)) MB, for $(uname -m) Linux with glibc ${glibc#GLIBC_} or later"
((size < most)) || { echo "that is over $((most / 1000000)) MB; is the vector file a subset?" >&2 && exit 1; }
