"""The report of `wavesmith explain` on a kernel, with the settings and the LDS of its launch."""

import linecache
import os
import re
from pathlib import Path
from typing import Literal

from triton import FutureKernel
from triton.compiler import ASTSource, CompiledKernel
from triton.runtime.autotuner import Autotuner, Heuristics
from triton.runtime.jit import JITFunction

from . import server
from .backend import target_flags
from .errors import WavesmithError
from .launch import LAST_KERNEL

SOURCE_FILE = re.compile(r'!DIFile\(filename: "(?P<name>[^"]+)", directory: "(?P<directory>[^"]*)"')


def explain(
    kernel: object,
    /,
    *,
    format: Literal["text", "html", "json"] = "text",
    advice: bool = True,
    full: bool = False,
) -> str:
    """
    Says what fills a kernel's registers, what spills and why, and what would help.

    `kernel` is what a launch, `triton.compile`, `run` or `warmup` gave. A `@triton.jit` function stands for the
    variant of it that was compiled last. Each piece of `advice` takes a compilation. `full` lists every value.
    """
    if format not in ("text", "html", "json"):
        raise ValueError(f"format must be 'text', 'html' or 'json', not {format!r}")
    compiled = _compiled(kernel)
    if "llir" not in compiled.asm:
        raise WavesmithError(f"Triton kept no IR of '{compiled.name}': unset TRITON_STORE_BINARY_ONLY")
    metadata = compiled.metadata._asdict()
    has_asan = metadata.get("TRITON_ENABLE_ASAN") == "true"
    switches = {f"--{format}": format != "text", "--no-advice": not advice, "--full": full}
    flags = [
        *target_flags(metadata["arch"], metadata["enable_fp_fusion"], has_asan),
        f"--lds={metadata['shared']}",
        *(switch for switch, is_on in switches.items() if is_on),
    ]
    with server.scratch_folder() as folder:
        file = f"{compiled.name[:100]}.llir"
        (folder / file).write_text(_with_sources(compiled, folder), "utf-8")
        return server.command(["explain", file, *flags], folder)


def _with_sources(kernel: CompiledKernel, folder: Path) -> str:
    """
    Gives the IR, with the kernel's source file replaced by a copy of what Python has read. Names are read off it.

    A notebook's cells are on no disk, and IR from Triton's cache may name a file that has since moved or changed.
    """
    ir: str = kernel.asm["llir"]
    files = list(SOURCE_FILE.finditer(ir))
    for file in files:
        path = Path(file["directory"], file["name"])
        if not path.exists():
            _copy_source(str(path), folder)
    if not (files and isinstance(kernel.src, ASTSource)):
        return ir
    own = kernel.src.fn.fn.__code__.co_filename
    if not _copy_source(own, folder):
        return ir
    name = "".join(f"\\{byte:02X}" for byte in os.fsencode(Path(own).name))
    return ir.replace(files[0][0], f'!DIFile(filename: "{name}", directory: ""')


def _copy_source(path: str, folder: Path) -> bool:
    lines = linecache.getlines(path)
    if lines:
        (folder / Path(path).name).write_text("".join(lines), "utf-8")
    return bool(lines)


def _compiled(kernel: object) -> CompiledKernel:
    while isinstance(kernel, Autotuner | Heuristics):
        kernel = kernel.fn
    if isinstance(kernel, JITFunction):
        launched = [each for cache, *_ in kernel.device_caches.values() for each in cache.values()]
        last = launched[-1] if launched else getattr(kernel, LAST_KERNEL, None)
        if last is None:
            raise WavesmithError(f"'{kernel.__name__}' has not been compiled: launch it, or call warmup")
        kernel = last
    if isinstance(kernel, FutureKernel):
        kernel = kernel.result()
    if not isinstance(kernel, CompiledKernel):
        raise TypeError(
            f"explain takes a compiled kernel or a @triton.jit function, not a {type(kernel).__name__}"
        )
    return kernel
