"""
Times `triton.compile` with and without the plug-in. It needs no GPU.

Each round is a new process with an empty cache, so the server's start and its warming up are counted. A figure is
the least of the rounds. The back end is Triton's stages `amdgcn` and `hsaco`, by Triton's own timer.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
from collections import defaultdict

import triton
from triton.backends.compiler import GPUTarget
from triton.knobs import CompileTimes

from workload import sources

BACK_ENDS = {"LLVM": "0", "Wavesmith": "strict"}
LAST_STAGES = ("amdgcn", "hsaco")
MICROSECONDS = 1e6

Figures = dict[str, float]


def time_workload(arch: str) -> Figures:
    figures: Figures = defaultdict(float)

    def listen(
        *, src: triton.compiler.ASTSource, metadata: dict[str, object], times: CompileTimes, **_: object
    ) -> None:
        if os.environ["WAVESMITH_TRITON"] != BACK_ENDS["LLVM"] and not metadata.get("wavesmith"):
            sys.exit("The plug-in is not installed: pip install packages/triton")
        back_end = sum(time for stage, time in times.lowering_stages if stage in LAST_STAGES)
        for row in [src.name if figures else "the first kernel", "all"]:
            figures[f"{row}, whole"] += times.total / MICROSECONDS
            figures[f"{row}, back end"] += back_end / MICROSECONDS

    vars(triton.knobs.compilation)["listener"] = listen
    for source in sources():
        triton.compile(source, target=GPUTarget("hip", arch, 64 if arch.startswith("gfx9") else 32))
    return figures


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_process(arch: str, setting: str) -> Figures:
    before = children_cpu_seconds()
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"TRITON_CACHE_DIR": cache, "WAVESMITH_TRITON": setting}
        printed = subprocess.check_output([sys.executable, __file__, arch, "--once"], env=environment)
    figures: Figures = json.loads(printed)
    return figures | {"CPU time of the process and its server": children_cpu_seconds() - before}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("arch", nargs="?", default="gfx942")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--once", action="store_true", help="print one round's figures, as JSON")
    given = parser.parse_args()
    if given.once:
        print(json.dumps(time_workload(given.arch)))
        return
    rounds = [[time_process(given.arch, each) for each in BACK_ENDS.values()] for _ in range(given.rounds)]
    print(f"| Seconds, for {given.arch} | {' | '.join(BACK_ENDS)} | Ratio |\n| --- | --: | --: | --: |")
    for row in sorted(rounds[0][0], key=lambda row: row.startswith(("all", "CPU"))):
        theirs, ours = (min(figures[row] for figures in column) for column in zip(*rounds, strict=True))
        print(f"| {row} | {theirs:.2f} | {ours:.2f} | {ours / theirs:.2f} |")


if __name__ == "__main__":
    main()
