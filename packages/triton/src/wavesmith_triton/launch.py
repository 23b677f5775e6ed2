"""What `kernel[grid](...)` does, up to the driver, for NumPy arrays and with no GPU."""

import copy
import re
from collections.abc import Callable, Sequence

import numpy as np
import triton
from triton import knobs
from triton.backends.amd.compiler import HIPBackend, HIPOptions
from triton.backends.compiler import BaseBackend, GPUTarget
from triton.compiler import ASTSource, CompiledKernel
from triton.experimental.gluon._runtime import GluonASTSource
from triton.runtime.autotuner import Autotuner, Heuristics
from triton.runtime.jit import JITFunction, create_function_from_signature

from .emulator import emulate
from .tensor import Tensor

Arguments = dict[str, object]
Grid = Sequence[int] | Callable[[Arguments], Sequence[int]]

DEFAULT_ARCH = "gfx942"
LARGEST_BUFFER_RANGE = 2**31 - 1
# The attribute of a function in which `explain` finds what was last compiled here.
LAST_KERNEL = "_wavesmith_last_kernel"


class Specializer(HIPBackend):
    """Triton's own asks PyTorch about each tensor."""

    @staticmethod
    def get_tensor_specialization(arg: object, **kwargs: object) -> str:
        if not isinstance(arg, Tensor):
            raise TypeError(f"a pointer must be a NumPy array, not a {type(arg).__name__}")
        is_small = knobs.amd.use_buffer_ops and arg.ptr_range() <= LARGEST_BUFFER_RANGE
        return f"{BaseBackend.get_tensor_specialization(arg, **kwargs)}{'S' if is_small else ''}"


def warmup(kernel: object, /, *args: object, **kwargs: object) -> CompiledKernel:
    """Compiles a `@triton.jit` function as `run` would for these arguments, and runs nothing."""
    return _compile(kernel, [_adapt(each) for each in args], _adapt_all(kwargs))[0]


def run(
    kernel: object, grid: Grid, /, *args: object, max_steps: int | None = None, **kwargs: object
) -> CompiledKernel:
    """
    Does `kernel[grid](*args, **kwargs)` in the emulator, with NumPy arrays for tensors, and changes them in place.

    `kernel` is a `@triton.jit` function, or what `triton.compile` gave. A function is compiled for the GPU that
    the option `arch` names, by Wavesmith if it is enabled and otherwise by LLVM. `max_steps` is the most
    instructions that all waves together may run. If the kernel is stopped, no array changes.
    """
    positional, named = [_adapt(each) for each in args], _adapt_all(kwargs)
    if isinstance(kernel, CompiledKernel):
        compiled, bound = kernel, _bind(kernel, positional, named)
    else:
        compiled, bound = _compile(kernel, positional, named)
    sizes = grid(bound) if callable(grid) else grid
    if np.ndim(sizes) != 1 or not 1 <= len(sizes) <= 3 or min(sizes) < 0:
        raise ValueError(f"a grid is one to three counts, as in (4,), not {sizes!r}")
    if all(sizes):
        emulate(compiled, sizes, bound, max_steps)
    return compiled


def _adapt(value: object) -> object:
    if isinstance(value, np.ndarray):
        return Tensor(value)
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, tuple):
        # A named tuple keeps its type.
        return getattr(value, "_make", tuple)(map(_adapt, value))
    return value


def _adapt_all(kwargs: Arguments) -> Arguments:
    return {name: _adapt(value) for name, value in kwargs.items()}


def _compile(kernel: object, args: list[object], kwargs: Arguments) -> tuple[CompiledKernel, Arguments]:
    function = _unwrap(kernel, args, kwargs)
    is_parameter = "arch" in function.arg_names
    arch = DEFAULT_ARCH if is_parameter else str(kwargs.pop("arch", DEFAULT_ARCH))
    if not re.fullmatch(r"gfx\d{1,2}[\da-f]{2}", arch):
        raise ValueError(f"arch must name an AMD GPU, as in {DEFAULT_ARCH!r}, not {arch!r}")
    target = GPUTarget("hip", arch, vars(HIPOptions(arch=arch))["warp_size"])
    backend = Specializer(target)
    kwargs["debug"] = kwargs.get("debug", function.debug) or knobs.runtime.debug
    binder = create_function_from_signature(function.signature, function.params, backend)
    bound, specialization, given = binder(*args, **kwargs)
    options, *source = function._pack_args(backend, given, bound, specialization, given)
    source_type = GluonASTSource if function.is_gluon() else ASTSource
    compiled = triton.compile(source_type(function, *source), target=target, options=vars(options))
    setattr(function, LAST_KERNEL, compiled)
    return compiled, bound


def _unwrap(kernel: object, args: list[object], kwargs: Arguments) -> "JITFunction[object]":
    """Adds what the decorators would pass to `kwargs`. Nothing is timed, so an autotuner takes its first choice."""
    while isinstance(kernel, Autotuner | Heuristics):
        positional = dict(zip(kernel.arg_names, args, strict=False))
        if isinstance(kernel, Heuristics):
            for name, heuristic in kernel.values.items():
                kwargs[name] = heuristic(positional | kwargs)
        else:
            tuner = copy.copy(kernel)
            tuner.nargs = positional
            config = tuner.prune_configs(kwargs)[0]
            kwargs.update(config.all_kwargs() | kwargs)
            if config.pre_hook:
                config.pre_hook(positional | kwargs)
        kernel = kernel.fn
    if not isinstance(kernel, JITFunction):
        raise TypeError(f"a kernel must be a @triton.jit function, not a {type(kernel).__name__}")
    return kernel


def _bind(kernel: CompiledKernel, args: list[object], kwargs: Arguments) -> Arguments:
    """The constants that it was compiled for may all be left out."""
    source = kernel.src
    if not isinstance(source, ASTSource):
        raise TypeError("only a kernel that was compiled from Python can be run")
    names = source.fn.arg_names
    constants = {names[path[0]]: value for path, value in source.constants.items() if len(path) == 1}
    if len(args) + len(kwargs) <= len(names) - len(constants):
        variables = [name for name in names if name not in constants]
        args, kwargs = [], dict(**dict(zip(variables, args, strict=False)), **kwargs)
    bound: Arguments = constants | source.fn.signature.bind_partial(*args, **kwargs).arguments
    for name in names:
        if name not in bound:
            raise TypeError(f"'{kernel.name}' needs the argument '{name}'")
        if name in constants and bound[name] != constants[name]:
            raise ValueError(f"'{kernel.name}' was compiled for {name}={constants[name]}, not {bound[name]}")
    return bound
