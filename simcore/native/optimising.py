"""LLVM settings for branchy code with short loops.

numba's defaults suit long numeric loops. Here, unrolling or vectorising a loop over four seats only adds
code, and a conditional move beats a branch that depends on the cards.
"""

import platform
from typing import Any

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

# Each option with its value here, and LLVM's own. They are global, so they are put back afterwards.
_OPTIONS = {"unroll-max-count": ("1", str(2**32 - 1)), "min-jump-table-entries": ("99", "4")}
if platform.machine().lower() in ("x86_64", "amd64"):
    _OPTIONS["x86-cmov-converter"] = ("false", "true")


class _Library(JITCodeLibrary):
    def finalize(self) -> None:
        for linked in self._linking_libraries:
            linked._ensure_finalized()
        for option, (ours, _) in _OPTIONS.items():
            llvm.set_option("", f"-{option}={ours}")
        try:
            super().finalize()
        finally:
            for option, (_, usual) in _OPTIONS.items():
                llvm.set_option("", f"-{option}={usual}")

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if not function.is_declaration and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        # With its subroutines private, LLVM sees that they never raise, and drops the checks around each call.
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr and "lfsim" in function.name:
                function.linkage = "internal"
        passes, builder = self._codegen._module_pass_manager(loop_vectorize=False, slp_vectorize=False)
        passes.run(self._final_module, builder)


class Pipeline(Compiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Library(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)
