"""`lower.py CPU` lists the programs for a CPU, and `lower.py CPU PROGRAM` prints the IR that Triton hands to LLVM."""

import os
import sys
import tempfile
from collections.abc import Callable

import triton
from kernels import Case, cases
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource


def stop_at_ir(_backend: object, stages: dict[str, Callable[..., object]], *_rest: object) -> None:
    stages["amdgcn"] = lambda _source, metadata: metadata.update(name="") or ""
    stages["hsaco"] = lambda _source, _metadata: b""


def source_of(case: Case) -> ASTSource:
    types = iter(case.types.split())
    signature = {name: "constexpr" if name in case.constants else next(types) for name in case.kernel.arg_names}
    attributes: dict[tuple[int], list[list[object]]] = {}
    for index, kind in enumerate(signature.values()):
        if kind == "i32" or kind.startswith("*"):
            attributes[(index,)] = [["tt.divisibility", 16]]
        if kind.startswith("*") and not case.large:
            attributes[(index,)].append(["tt.pointer_range", 32])
    return ASTSource(case.kernel, signature, case.constants, attributes)


def lower(case: Case, cpu: str) -> str:
    triton.knobs.runtime.add_stages_inspection_hook = stop_at_ir
    target = GPUTarget("hip", cpu, 64 if cpu.startswith("gfx9") else 32)
    # The user's own cache must not get these kernels, which have no code.
    with tempfile.TemporaryDirectory() as cache:
        os.environ.update(case.environment, TRITON_CACHE_DIR=cache)
        return str(triton.compile(source_of(case), target=target, options=case.options).asm["llir"])


def main(cpu: str, program: str = "") -> None:
    programs = {f"triton-{case.name}": case for case in cases(cpu)}
    print(lower(programs[program], cpu) if program else "\n".join(programs))


if __name__ == "__main__":
    main(*sys.argv[1:])
