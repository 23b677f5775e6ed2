"""
Triton's AMD back end, with Wavesmith for its last two stages.

It is a subclass, and not a hook on the stages, because only a back end's `hash` gets into the key of Triton's disk
cache. That also leaves the hook to the user, who sees our stages in it.
"""

import functools
import hashlib
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, NamedTuple

from triton import knobs
from triton.backends.amd.compiler import HIPBackend, HIPOptions
from triton.backends.compiler import GPUTarget
from triton.runtime.cache import FileCacheManager, get_cache_manager

from . import server
from .errors import WavesmithError

# This file chooses the flags, so the code may change when it does.
OWN_HASH = hashlib.sha256(Path(__file__).read_bytes()).hexdigest()

KERNEL_NAME = re.compile(r"^define amdgpu_kernel void @(\w+)", re.MULTILINE)
ERROR_PLACE = re.compile(r"^\S+ (?=internal error: )|^\S+ error: ")


@dataclass(frozen=True)
class Settings:
    fallback: bool
    check: bool


def target_flags(arch: str, has_fp_fusion: bool, has_asan: bool) -> list[str]:
    """What Triton tells LLVM beside the IR. The denormal mode, the preloading and the hints are in it."""
    features = (["-real-true16"] if "gfx11" in arch else []) + (["+xnack"] if has_asan else [])
    return [
        f"--cpu={arch}",
        f"--fp-contract={'fast' if has_fp_fusion else 'on'}",
        *(f"--features={feature}" for feature in features),
    ]


class Assembly(str):
    """Our assembly carries its code object to the next stage. A user who edits or replaces it gets plain text."""

    code_object: bytes


def _compile(ir: str, flags: list[str]) -> Assembly:
    with server.scratch_folder() as folder:
        (folder / "kernel.llir").write_text(ir, "utf-8")
        files = ["kernel.llir", "--output=kernel.hsaco", "--listing=kernel.s"]
        server.command(["compile", *files, "--quiet", *flags], folder)
        assembly = Assembly((folder / "kernel.s").read_text("utf-8"))
        assembly.code_object = (folder / "kernel.hsaco").read_bytes()
    return assembly


def _cache_key(backend: "WavesmithBackend") -> str:
    try:
        version = server.version()
    except WavesmithError as error:
        # The stages will fail likewise, and what they fall back on must not pass for a build's own.
        version = str(error)
    return f"{backend.target}-{version}-{OWN_HASH}-{backend.settings}"


def _forget(key: str) -> None:
    """Triton finds a kernel on disk by its list of files. They stay, as it may be about to read them."""
    cache = get_cache_manager(key)
    if isinstance(cache, FileCacheManager):
        for listing in Path(cache.cache_dir).glob("__grp__*"):
            listing.unlink(missing_ok=True)


class WavesmithBackend(HIPBackend):
    """Triton makes one for each compilation, from the class that `with_settings` gives."""

    settings: ClassVar[Settings]
    _announced: ClassVar[set[str]]

    hash = functools.lru_cache(_cache_key)

    @classmethod
    def with_settings(cls, settings: Settings) -> type["WavesmithBackend"]:
        return type(cls.__name__, (cls,), {"settings": settings, "_announced": set()})

    def __init__(self, target: GPUTarget) -> None:
        super().__init__(target)
        # Triton now hashes its own files, which takes longer than the server's start.
        server.start()

    @classmethod
    def make_amdgcn(cls, src: str, metadata: dict[str, object], options: HIPOptions) -> str:
        (name,) = KERNEL_NAME.findall(src)
        metadata.update(name=name, wavesmith=None, wavesmith_refusal=None, wavesmith_retry=False)
        flags = target_flags(options.arch, options.enable_fp_fusion, knobs.compilation.enable_asan)
        try:
            assembly = _compile(src, [*flags, "--check"] if cls.settings.check else flags)
            metadata["wavesmith"] = server.version()
        except WavesmithError as error:
            if not cls.settings.fallback:
                raise WavesmithError(f"Wavesmith cannot compile '{name}': {error}") from None
            metadata["wavesmith_refusal"] = ERROR_PLACE.sub("", str(error).partition("\n")[0])
            metadata["wavesmith_retry"] = isinstance(error, server.NoAnswerError)
            # Now, since LLVM ends the process if it cannot compile the kernel either.
            cls._announce_fallback(metadata)
            return str(HIPBackend.make_amdgcn(src, metadata, options))
        if knobs.amd.dump_amdgcn:
            print("// -----// AMDGCN Dump //----- //", assembly, sep="\n")
        return assembly

    @staticmethod
    def make_hsaco(src: str, metadata: dict[str, object], options: HIPOptions) -> bytes:
        return src.code_object if isinstance(src, Assembly) else HIPBackend.make_hsaco(src, metadata, options)

    def pack_metadata(self, metadata: NamedTuple) -> object:
        """Triton calls this for each kernel that it finds on disk too, so no fallback is silent."""
        fields = metadata._asdict()
        self._announce_fallback(fields)
        if fields.get("wavesmith_retry"):
            _forget(fields["hash"])
        return HIPBackend.pack_metadata(self, metadata)

    @classmethod
    def _announce_fallback(cls, metadata: dict[str, object]) -> None:
        reason, key = metadata.get("wavesmith_refusal"), str(metadata["hash"])
        if reason and key not in cls._announced:
            cls._announced.add(key)
            sys.stderr.write(f"wavesmith: '{metadata['name']}' falls back to LLVM: {reason}\n")
