"""
Imports `wavesmith_triton` as soon as the program has imported Triton, and not before.

`wavesmith_triton.pth` imports this module when Python starts, if `WAVESMITH_TRITON` is set.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType


class AfterTriton:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != "triton":
            return None
        specs = (finder.find_spec(name, path, target) for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, specs), None)
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_plug_in(module: ModuleType) -> None:
                execute(module)
                import_module("wavesmith_triton")

            vars(spec.loader)["exec_module"] = execute_and_plug_in
        return spec


sys.meta_path.insert(0, AfterTriton())
