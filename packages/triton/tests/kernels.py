import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

GFX942 = GPUTarget("hip", "gfx942", 64)


@triton.jit
def multiply_add(x, y, out, count, BLOCK: tl.constexpr = 256):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = at < count
    left = tl.load(x + at, inside)
    tl.store(out + at, left * left + tl.load(y + at, inside), inside)


@triton.jit
def refused(out):
    """Wavesmith's reader of inline assembly has no macros."""
    text: tl.constexpr = ".macro seven\nv_mov_b32 $0, 7\n.endm\nseven"
    tl.store(out, tl.inline_asm_elementwise(text, "=v", [], tl.int32, False, 1))


@triton.jit
def product(a, b, c, depth, SIZE: tl.constexpr, STEP: tl.constexpr):
    rows, steps = tl.arange(0, SIZE), tl.arange(0, STEP)
    total = tl.zeros((SIZE, SIZE), tl.float32)
    for first in range(0, depth, STEP):
        a_tile = tl.load(a + rows[:, None] * depth + (first + steps)[None, :])
        b_tile = tl.load(b + (first + steps)[:, None] * SIZE + rows[None, :])
        total = tl.dot(a_tile, b_tile, total)
    tl.store(c + rows[:, None] * SIZE + rows[None, :], total)


def compile_multiply_add(block=256, target=GFX942, **options):
    types = {"x": "*fp32", "y": "*fp32", "out": "*fp32", "count": "i32", "BLOCK": "constexpr"}
    return triton.compile(ASTSource(multiply_add, types, {"BLOCK": block}), target=target, options=options)


def compile_refused():
    return triton.compile(ASTSource(refused, {"out": "*i32"}), target=GFX942)
