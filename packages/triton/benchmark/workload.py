"""Common kernels, with a few tilings of each, as an autotuner would ask for them."""

from collections.abc import Iterator

import triton
import triton.language as tl
from triton.compiler import ASTSource


@triton.jit
def softmax(source, out, width, BLOCK: tl.constexpr):
    column = tl.arange(0, BLOCK)
    at = tl.program_id(0) * width + column
    scores = tl.load(source + at, column < width, other=float("-inf")).to(tl.float32)
    weights = tl.exp(scores - tl.max(scores, 0))
    tl.store(out + at, weights / tl.sum(weights, 0), column < width)


@triton.jit
def matmul(a, b, c, N, K, TM: tl.constexpr, TN: tl.constexpr, TK: tl.constexpr):
    rows = tl.program_id(0) * TM + tl.arange(0, TM)
    columns = tl.program_id(1) * TN + tl.arange(0, TN)
    total = tl.zeros((TM, TN), tl.float32)
    for first in range(0, K, TK):
        depth = first + tl.arange(0, TK)
        a_tile = tl.load(a + rows[:, None] * K + depth[None, :])
        b_tile = tl.load(b + depth[:, None] * N + columns[None, :])
        total = tl.dot(a_tile, b_tile, total)
    tl.store(c + rows[:, None] * N + columns[None, :], total)


@triton.jit
def attention(q, k, v, out, length, D: tl.constexpr, TQ: tl.constexpr, TKV: tl.constexpr):
    rows = tl.program_id(0) * TQ + tl.arange(0, TQ)
    feature = tl.arange(0, D)
    queries = tl.load(q + rows[:, None] * D + feature[None, :])
    largest = tl.full((TQ,), float("-inf"), tl.float32)
    weight = tl.zeros((TQ,), tl.float32)
    mixed = tl.zeros((TQ, D), tl.float32)
    for first in range(0, length, TKV):
        columns = first + tl.arange(0, TKV)
        scores = tl.dot(queries, tl.load(k + columns[None, :] * D + feature[:, None]))
        new_largest = tl.maximum(largest, tl.max(scores, 1))
        shares = tl.exp2(scores - new_largest[:, None])
        decay = tl.exp2(largest - new_largest)
        weight = weight * decay + tl.sum(shares, 1)
        values = tl.load(v + columns[:, None] * D + feature[None, :])
        mixed = tl.dot(shares.to(values.dtype), values, mixed * decay[:, None])
        largest = new_largest
    tl.store(out + rows[:, None] * D + feature[None, :], mixed / weight[:, None])


# Each has so many pointers to halves, then sizes, then these constants.
VARIANTS = [
    (softmax, 2, [(1024,), (2048,), (4096,), (8192,)]),
    (
        matmul,
        3,
        [(64, 64, 32), (128, 64, 32), (128, 128, 32), (128, 128, 64), (256, 128, 32), (256, 128, 64)],
    ),
    (
        attention,
        4,
        [(64, 64, 64), (64, 128, 64), (128, 64, 64), (128, 128, 32), (128, 128, 64), (256, 128, 64)],
    ),
]


def sources() -> Iterator[ASTSource]:
    """Specialized as for ordinary tensors: aligned, and under 2 GiB."""
    for function, pointers, variants in VARIANTS:
        names = function.arg_names
        for values in variants:
            variables = len(names) - len(values)
            types = ["*fp16"] * pointers + ["i32"] * (variables - pointers) + ["constexpr"] * len(values)
            facts = {
                (at,): [["tt.divisibility", 16]] + [["tt.pointer_range", 32]] * (at < pointers)
                for at in range(variables)
            }
            constants = dict(zip(names[variables:], values, strict=True))
            yield ASTSource(function, dict(zip(names, types, strict=True)), constants, facts)
