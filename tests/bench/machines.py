"""The parts of this machine that a race may use, and the peak of each."""

import functools
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from harness import HERE


@dataclass(frozen=True)
class Machine:
    cores: int
    compiler_flags: tuple[str, ...] = ("-march=native",)
    switches: tuple[tuple[str, str], ...] = ()

    @property
    def launcher(self) -> list[str]:
        """The words to put before a command. Unless a switch says otherwise, OpenBLAS picks its own kernels."""
        cpus = ",".join(map(str, sorted(os.sched_getaffinity(0))[: self.cores]))
        switches = [f"{name}={value}" for name, value in self.switches]
        return ["taskset", "-c", cpus, "env", "-u", "OPENBLAS_CORETYPE", *switches]


WHOLE, ONE_CORE = Machine(2), Machine(1)
AVX2 = Machine(
    2,
    ("-mavx2", "-mfma"),
    (
        ("DYMEM_KERNEL", "avx2"),
        ("OPENBLAS_CORETYPE", "Haswell"),
        ("XLA_FLAGS", "--xla_cpu_max_isa=AVX2"),
        ("ATEN_CPU_CAPABILITY", "avx2"),
        ("ONEDNN_MAX_CPU_ISA", "AVX2"),
        ("MKL_ENABLE_INSTRUCTIONS", "AVX2"),
    ),
)


@functools.cache
def peak(machine: Machine, scratch: Path) -> float:
    """In FLOP/s: its cores times the best that peak.c does on one. Cores that share hardware cannot reach it."""
    program = scratch / "peak"
    subprocess.run(["cc", "-O2", *machine.compiler_flags, HERE / "peak.c", "-o", program], check=True)
    return machine.cores * max(float(subprocess.check_output([program])) for _ in range(20))
