"""A product of matrices in Triton. Its options ask for more waves than its tiles leave room for, so it spills."""

import triton
import triton.language as tl

TILES = {"ROWS": 64, "COLUMNS": 64, "DEPTH": 16}
OPTIONS = {"num_warps": 2, "num_stages": 1, "waves_per_eu": 16}


@triton.jit
def matmul(a, b, c, width, depth, ROWS: tl.constexpr, COLUMNS: tl.constexpr, DEPTH: tl.constexpr):
    """c = a @ b, for whole tiles."""
    rows = tl.program_id(0) * ROWS + tl.arange(0, ROWS)
    columns = tl.program_id(1) * COLUMNS + tl.arange(0, COLUMNS)
    total = tl.zeros((ROWS, COLUMNS), tl.float32)
    for start in range(0, depth, DEPTH):
        steps = start + tl.arange(0, DEPTH)
        left = tl.load(a + rows[:, None] * depth + steps[None, :])
        right = tl.load(b + steps[:, None] * width + columns[None, :])
        total = tl.dot(left, right, total)
    tl.store(c + rows[:, None] * width + columns[None, :], total)
