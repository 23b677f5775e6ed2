"""Prints the LLVM IR that Triton makes of examples/matmul.py for the CPU given, with Python's names. It needs no GPU."""

import os
import sys
from pathlib import Path

os.environ["LLVM_EXTRACT_DI_LOCAL_VARIABLES"] = "1"
os.environ["TRITON_ALWAYS_COMPILE"] = "1"
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "examples"))

import triton
from matmul import OPTIONS, TILES, matmul
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

types = {"a": "*fp16", "b": "*fp16", "c": "*fp32", "width": "i32", "depth": "i32"}
# What a launch with ordinary tensors tells Triton.
facts = {
    (at,): [["tt.divisibility", 16]] + ([["tt.pointer_range", 32]] if kind.startswith("*") else [])
    for at, kind in enumerate(types.values())
}
source = ASTSource(matmul, types | dict.fromkeys(TILES, "constexpr"), TILES, facts)
print(triton.compile(source, target=GPUTarget("hip", sys.argv[1], 32), options=OPTIONS).asm["llir"], end="")
