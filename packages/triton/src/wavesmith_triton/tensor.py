"""NumPy arrays as Triton's arguments, and the stretches of memory that they lie in."""

import ctypes
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import triton.language as tl
from numpy.typing import NDArray
from triton._utils import BITWIDTH_DICT, canonicalize_dtype

# Triton compiles for pointers that are multiples of this, so the emulator's must agree with NumPy's.
ALIGNMENT = 16
UNKNOWN_RANGE = 1 << 63


class Tensor:
    """
    An array with the methods that Triton asks of a tensor. `run` wraps arrays by itself, so this is only for a
    `TensorDescriptor`, or to take the bits of its elements as a `dtype` that NumPy lacks, such as `tl.bfloat16`.
    """

    def __init__(self, array: NDArray[np.generic], dtype: tl.dtype | None = None) -> None:
        self.array = array
        self.shape = array.shape
        self.dtype = array.dtype if dtype is None else dtype
        try:
            self.type_name: str = canonicalize_dtype(self.dtype)
        except KeyError:
            raise TypeError(f"Triton has no type for an array of {self.dtype}") from None
        if max(BITWIDTH_DICT[self.type_name] // 8, 1) != array.itemsize or not array.dtype.isnative:
            raise TypeError(f"the elements of an array of {array.dtype} cannot be taken as {self.dtype}")

    def data_ptr(self) -> int:
        return self.array.ctypes.data

    def stride(self, axis: int | None = None) -> int | tuple[int, ...]:
        """In elements, where NumPy's are in bytes."""
        strides = tuple(stride // self.array.itemsize for stride in self.array.strides)
        return strides if axis is None else strides[axis]

    def numel(self) -> int:
        return self.array.size

    def ptr_range(self) -> int:
        """A small range lets Triton use buffer instructions, which cannot reach below the pointer."""
        addresses = self.addresses()
        return len(addresses) if addresses.start == self.data_ptr() else UNKNOWN_RANGE

    def addresses(self) -> range:
        """From the lowest byte of its elements to the highest."""
        start = self.data_ptr()
        if self.array.size == 0:
            return range(start, start)
        spans = [(size - 1) * stride for size, stride in zip(self.shape, self.array.strides, strict=True)]
        below, above = sum(min(span, 0) for span in spans), sum(max(span, 0) for span in spans)
        return range(start + below, start + above + self.array.itemsize)


@dataclass
class Buffer:
    """The memory of arrays that overlap, with the gaps between their elements."""

    start: int
    stop: int
    tensors: list[Tensor]

    def offset_of(self, tensor: Tensor) -> int:
        """Within `read`'s bytes."""
        return tensor.data_ptr() - self.start + self._padding

    def read(self) -> bytes:
        return bytes(self._padding) + ctypes.string_at(self.start, self.stop - self.start)

    def may_hold(self, contents: bytes) -> bool:
        return any(tensor.array.flags.writeable for tensor in self.tensors) or contents == self.read()

    def write(self, contents: bytes) -> None:
        if contents != self.read():
            ctypes.memmove(self.start, contents[self._padding :], self.stop - self.start)

    @property
    def _padding(self) -> int:
        return self.start % ALIGNMENT


def buffers_of(tensors: Iterable[Tensor]) -> list[Buffer]:
    buffers: list[Buffer] = []
    for tensor in sorted(tensors, key=lambda each: each.addresses().start):
        addresses = tensor.addresses()
        if not buffers or addresses.start >= buffers[-1].stop:
            buffers.append(Buffer(addresses.start, addresses.stop, []))
        buffers[-1].stop = max(buffers[-1].stop, addresses.stop)
        buffers[-1].tensors.append(tensor)
    return buffers
