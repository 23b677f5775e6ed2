import re
from collections import namedtuple
from pathlib import Path

import numpy as np
import pytest
import triton
import triton.language as tl
from triton.tools.tensor_descriptor import TensorDescriptor

from wavesmith_triton import Tensor, WavesmithError, disable, run

from kernels import compile_multiply_add, multiply_add, product

pytestmark = pytest.mark.usefixtures("strict")


@triton.jit
def copy(source, source_step, out, out_step, COUNT: tl.constexpr):
    at = tl.arange(0, COUNT)
    tl.store(out + at * out_step, tl.load(source + at * source_step).to(out.dtype.element_ty))


@pytest.mark.parametrize("arch", ["gfx90a", "gfx942", "gfx950", "gfx1100", "gfx1201"])
def test_a_product_through_lds_gives_numpys_answer(arch):
    random = np.random.default_rng(1)
    a, b = (random.integers(-8, 8, shape).astype(np.float16) for shape in [(32, 64), (64, 32)])
    c = np.zeros((32, 32), np.float32)
    kernel = run(product, (1,), a, b, c, 64, SIZE=32, STEP=32, arch=arch)
    assert (kernel.metadata.arch, kernel.metadata.shared > 0) == (arch, True)
    np.testing.assert_array_equal(c, a.astype(np.float32) @ b)


@pytest.mark.parametrize(
    "grid", [(5,), [np.int64(5), 1, 1], lambda at: (triton.cdiv(at["count"], at["BLOCK"]),)]
)
def test_grids(grid):
    x, out = np.arange(300, dtype=np.float32), np.zeros(310, np.float32)
    run(multiply_add, grid, x, x, out=out, count=np.int32(300), BLOCK=64)
    np.testing.assert_array_equal(out, [*(x * x + x), *[0] * 10])


def test_an_empty_grid_and_empty_arrays():
    x, empty = np.float32([2]), np.float32([])
    run(multiply_add, (0,), x, x, x, 1)
    run(multiply_add, (1,), empty, empty, empty, 0)
    assert x == [2]


def test_llvms_code_runs_too():
    disable()
    x = np.float32([2, 3])
    assert not hasattr(run(multiply_add, (1,), x, x, x, 2).metadata, "wavesmith")
    assert x.tolist() == [6, 12]


@pytest.mark.parametrize(
    ("source", "out"),
    [
        (np.s_[1:5], np.s_[11:15]),
        (np.s_[0:8:2], np.s_[1:9:2]),
        (np.s_[7:3:-1], np.s_[8::2]),
        (np.s_[0:4], np.s_[15:3:-3]),
    ],
)
def test_views_of_one_array(source, out):
    array, expected = np.arange(16, dtype=np.int16), np.arange(16, dtype=np.int16)
    expected[out] = expected[source]
    run(copy, (1,), array[source], source.step or 1, array[out], out.step or 1, 4)
    np.testing.assert_array_equal(array, expected)


def test_a_store_through_one_view_is_seen_through_another():
    @triton.jit
    def relay(first, second):
        tl.atomic_add(first + 1, 5)
        tl.store(second + 1, tl.atomic_add(second, 0))

    array = np.int32([0, 2, 0])
    run(relay, (1,), array[:2], array[1:])
    assert array.tolist() == [0, 7, 7]


def test_a_stray_store_between_the_elements_of_a_view_shows():
    matrix = np.zeros((4, 2), np.float32, order="F")
    run(copy, (1,), np.broadcast_to(np.float32(9), 4), 0, matrix[0], 1, 4)
    assert matrix.T.tolist() == [[9] * 4, [0] * 4]


def test_scalars_tuples_and_none():
    Pair = namedtuple("Pair", ["out", "items"])

    @triton.jit
    def keep(pair, absent, half: tl.float16, brain: tl.bfloat16, double: tl.float64, byte: tl.int8):
        tl.static_assert(absent is None)
        annotated = (half, brain, double, byte)
        for at in tl.static_range(7):
            tl.store(pair.out + at, pair.items[at])
        for at in tl.static_range(4):
            tl.store(pair.out + 7 + at, annotated[at])

    out = np.zeros(11)
    values = (1, -7, 2**40, 2**63, True, 0.5, -1e300)
    run(keep, (1,), Pair(out, values), None, 0.25, -3.0, 0.1, -128)
    assert out.tolist() == [*values[:-1], -np.inf, 0.25, -3, 0.1, -128]


@pytest.mark.parametrize(
    ("dtype", "bits"),
    [
        (tl.bfloat16, np.uint16([0x3F80, 0xC040])),
        (tl.float8e4nv, np.uint8([0x38, 0xC4])),
        (tl.float8e5, np.uint8([0x3C, 0xC2])),
        (tl.float8e4b8, np.uint8([0x40, 0xCC])),
        (tl.float8e5b16, np.uint8([0x40, 0xC6])),
    ],
)
def test_types_that_numpy_lacks(dtype, bits):
    out, back = np.zeros(2, np.float32), np.zeros_like(bits)
    run(copy, (1,), Tensor(bits, dtype), 1, out, 1, 2)
    run(copy, (1,), out, 1, Tensor(back, dtype), 1, 2)
    assert (out.tolist(), back.tolist()) == ([1, -3], bits.tolist())


def test_a_tensor_descriptor():
    @triton.jit
    def corner(matrix, out):
        tl.store(out + tl.arange(0, 2)[:, None] * 4 + tl.arange(0, 4)[None, :], matrix.load([2, 4]))

    matrix, out = np.arange(24, dtype=np.float32).reshape(3, 8), np.ones((2, 4), np.float32)
    run(corner, (1,), TensorDescriptor.from_tensor(Tensor(matrix), [2, 4]), out)
    assert out.tolist() == [[20, 21, 22, 23], [0] * 4]


def test_decorators():
    configs = [triton.Config({}, num_warps=2), triton.Config({}, num_warps=8)]
    kernel = triton.heuristics({"COUNT": lambda given: given["out"].numel()})(copy)
    kernel = triton.autotune(configs, key=[])(kernel)
    source, out = np.array([True, False]), np.zeros(2, np.int64)
    assert run(kernel, (1,), source, 1, out, 1).metadata.num_warps == 2
    assert run(kernel, (1,), source, 1, out, 1, num_warps=1).metadata.num_warps == 1
    assert out.tolist() == [1, 0]


def test_a_compiled_kernel_takes_its_constants_or_none():
    kernel, x = compile_multiply_add(64), np.float32([1])
    run(kernel, (1,), x, x, x, 1)
    run(kernel, lambda given: (64 // given["BLOCK"],), x, x, x, count=1, BLOCK=64)
    assert x == [6]
    with pytest.raises(ValueError, match="compiled for BLOCK=64, not 32"):
        run(kernel, (1,), x, x, x, 1, 32)
    with pytest.raises(TypeError, match="needs the argument 'count'"):
        run(kernel, (1,), x, x, x)
    with pytest.raises(TypeError, match="'y' must be an array of fp32, not of fp64"):
        run(kernel, (1,), x, np.ones(1), x, 1)
    with pytest.raises(OverflowError, match="'count'"):
        run(kernel, (1,), x, x, x, 2**32)


def test_a_fault_names_the_array_and_the_line_and_changes_nothing():
    x, out = np.ones(8, np.float32), np.zeros(6, np.float32)
    with pytest.raises(WavesmithError, match=r"(?s)store to byte 24 of 'out'.*kernels\.py:\d+"):
        run(multiply_add, (1,), x, x, out, 8)
    assert not out.any()


def test_a_read_only_array_is_not_written():
    frozen = np.frombuffer(bytes(8), np.float32)
    with pytest.raises(WavesmithError, match="'out', which is a read-only array"):
        run(copy, (1,), np.float32([1, 2]), 1, frozen, 1, 2)
    assert not frozen.any()


@pytest.mark.parametrize("array", [np.zeros(2, np.complex64), np.zeros(2, ">f4"), np.zeros(2, object)])
def test_arrays_that_triton_has_no_type_for(array):
    with pytest.raises(TypeError, match="an array of"):
        run(copy, (1,), array, 1, array, 1, 2)


@pytest.mark.parametrize("grid", [4, (), (1, 1, 1, 1), (-1,)])
def test_wrong_grids(grid):
    x = np.float32([1])
    with pytest.raises(ValueError, match="one to three counts"):
        run(multiply_add, grid, x, x, x, 1)


def test_a_wrong_arch():
    x = np.float32([1])
    with pytest.raises(ValueError, match="must name an AMD GPU"):
        run(multiply_add, (1,), x, x, x, 1, arch="MI300X")


def test_the_manuals_example_prints_what_it_says(python):
    manual = (Path(__file__).parents[3] / "docs/triton.md").read_text()
    code, printed = re.search(r"```python\n(.*?)```\n\n```text\n(.*?)```", manual, re.DOTALL).groups()
    assert python(code).stdout == printed


def test_what_a_kernel_prints_and_asserts(capsys):
    @triton.jit
    def speak(number):
        tl.device_print("seen", number)
        tl.device_assert(number < 50, "it is too large")

    run(speak, (1,), 42, num_warps=1, debug=True)
    assert re.search(r"seen.*42", capsys.readouterr().out)
    with pytest.raises(WavesmithError, match="it is too large"):
        run(speak, (1,), 51, num_warps=1, debug=True)
