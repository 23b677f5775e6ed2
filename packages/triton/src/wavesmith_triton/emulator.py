"""Does the driver's part of a launch with `wavesmith run`. Buffers go there and back as files."""

import operator
import re
import struct
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, SupportsFloat, SupportsIndex

import numpy as np
from triton._utils import get_primitive_bitwidth
from triton.compiler import CompiledKernel
from triton.tools.tensor_descriptor import TensorDescriptor

from . import server
from .errors import WavesmithError
from .tensor import Tensor, buffers_of

Type = str | tuple["Type", ...]

FLOAT_FORMATS = {"fp16": "<e", "fp32": "<f", "fp64": "<d"}
# Triton adds two pointers to each kernel, for its own scratch memory and its profiler's.
SCRATCH_ARGUMENTS = ["null", "null"]


class Argument(NamedTuple):
    """As the machine code takes it: a pointer, or a number's bytes."""

    name: str
    value: Tensor | bytes


def emulate(
    kernel: CompiledKernel, grid: Sequence[int], values: Mapping[str, object], max_steps: int | None
) -> None:
    types = kernel.src.signature
    arguments = [
        argument
        for name in kernel.src.fn.arg_names
        for argument in _flatten(name, types.get(name, "constexpr"), values[name])
    ]
    places = {value: place for place, (_, value) in enumerate(arguments) if isinstance(value, Tensor)}
    buffers = buffers_of(places)
    pointers = {
        tensor: f"at:{buffer.offset_of(tensor)}:{number}.npy"
        for number, buffer in enumerate(buffers)
        for tensor in buffer.tensors
    }
    words = [
        pointers[value] if isinstance(value, Tensor) else f"u8:{','.join(map(str, value))}"
        for _, value in arguments
    ]
    metadata = kernel.metadata._asdict()
    flags = [
        f"--grid={','.join(str(operator.index(size)) for size in grid)}",
        f"--block={metadata['num_warps'] * metadata['warp_size']}",
        f"--lds={metadata['shared']}",
        *([] if max_steps is None else [f"--steps={max_steps}"]),
        *(f"--save={places[buffer.tensors[0]]}={number}.out" for number, buffer in enumerate(buffers)),
    ]
    with server.scratch_folder() as folder:
        (folder / "kernel.hsaco").write_bytes(kernel.asm["hsaco"])
        for number, buffer in enumerate(buffers):
            np.save(folder / f"{number}.npy", np.frombuffer(buffer.read(), np.uint8))
        try:
            line = ["run", "kernel.hsaco", kernel.name, *words, *SCRATCH_ARGUMENTS, *flags]
            sys.stdout.write(server.command(line, folder))
        except WavesmithError as error:
            raise WavesmithError(_in_python_terms(str(error), arguments)) from None
        results = [(buffer, (folder / f"{number}.out").read_bytes()) for number, buffer in enumerate(buffers)]
    for buffer, contents in results:
        if not buffer.may_hold(contents):
            name = arguments[places[buffer.tensors[0]]].name
            raise WavesmithError(f"'{kernel.name}' wrote to '{name}', which is a read-only array")
    for buffer, contents in results:
        buffer.write(contents)


def _flatten(name: str, kind: Type, value: object) -> Iterator[Argument]:
    if isinstance(kind, tuple) and isinstance(value, tuple):
        for index, (inner, item) in enumerate(zip(kind, value, strict=True)):
            yield from _flatten(f"{name}[{index}]", inner, item)
    elif isinstance(kind, tuple):
        raise TypeError(f"'{name}' must be a tuple, not a {type(value).__name__}")
    elif isinstance(value, TensorDescriptor):
        # The shape and the strides are passed twice: for the descriptor, and for the kernel to read.
        rank, extents = len(value.shape), (*value.shape, *value.strides)
        kinds = ("i64",) * 2 * rank + ("u1",) + ("i32",) * rank + ("i64",) * rank
        yield Argument(name, value.base)
        yield from _flatten(name, kinds, (*extents, value.padding == "nan", *extents))
    elif kind.startswith("*"):
        yield Argument(name, _pointer(name, kind.lstrip("*k"), value))
    elif kind != "constexpr":
        yield Argument(name, _number(name, kind, value))


def _pointer(name: str, element: str, value: object) -> Tensor:
    if not isinstance(value, Tensor):
        raise TypeError(f"'{name}' must be a NumPy array, not a {type(value).__name__}")
    if value.type_name.lstrip("iu") != element.lstrip("iu"):
        raise TypeError(f"'{name}' must be an array of {element}, not of {value.type_name}")
    return value


def _number(name: str, kind: str, value: object) -> bytes:
    if kind[0] in "iu" and isinstance(value, SupportsIndex):
        number, size = operator.index(value), max(get_primitive_bitwidth(kind) // 8, 1)
        if not -(1 << 8 * size - 1) <= number < 1 << 8 * size:
            raise OverflowError(f"'{name}' is of the type {kind}, which cannot hold {number}")
        return number.to_bytes(size, "little", signed=number < 0)
    if kind == "bf16" and isinstance(value, SupportsFloat):
        # Triton's launcher cuts the low half off, and does not round.
        return _number(name, "fp32", value)[2:]
    if kind in FLOAT_FORMATS and isinstance(value, SupportsFloat):
        try:
            return struct.pack(FLOAT_FORMATS[kind], float(value))
        except OverflowError:
            return struct.pack(FLOAT_FORMATS[kind], float(value) * float("inf"))
    raise TypeError(f"'{name}' must be a number of the type {kind}, not a {type(value).__name__}")


def _in_python_terms(message: str, arguments: Sequence[Argument]) -> str:
    names = {str(place): f"'{name}'" for place, (name, _) in enumerate(arguments)}
    message = re.sub(r"\bargument (\d+)", lambda found: names.get(found[1], found[0]), message)
    return message.replace("kernel.hsaco: error: ", "").replace("--steps", "max_steps")
