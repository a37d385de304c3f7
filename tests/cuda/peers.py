"""Runs many benchmarks of one peer in one process, which saves starting it for each.

usage: peers.py torch|jax DEVICE, with a JSON object of argument lists by name on stdin
Prints a JSON line [name, result] as each ends; a model that the peer lacks is passed over.
"""

import contextlib
import importlib
import io
import json
import sys
from pathlib import Path


def has_gpu(peer: str) -> bool:
    library = importlib.import_module(peer)
    return library.cuda.is_available() if peer == "torch" else library.default_backend() == "gpu"


def main() -> None:
    peer, device = sys.argv[1:]
    if device == "cuda" and not has_gpu(peer):
        raise SystemExit(f"this {peer} cannot use the GPU")
    sys.path.insert(0, str(Path(__file__).parents[1] / "bench"))
    script = importlib.import_module(f"{peer}_peer")
    for name, arguments in json.load(sys.stdin).items():
        sys.argv[1:] = [*arguments, f"--device={device}"]
        with contextlib.redirect_stdout(io.StringIO()) as printed, contextlib.suppress(SystemExit):
            script.main()
        if printed.getvalue():
            print(json.dumps([name, json.loads(printed.getvalue())]), flush=True)


if __name__ == "__main__":
    main()
