"""LLVM settings for branchy code with short loops.

numba's defaults suit long numeric loops. Here, unrolling or vectorising a loop over four seats only adds
code, and a conditional move beats a branch that depends on the cards.
"""

import platform
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

LLVM_OPTIONS = {"unroll-max-count": "1", "min-jump-table-entries": "99"}
if platform.machine().lower() in ("x86_64", "amd64"):
    LLVM_OPTIONS["x86-cmov-converter"] = "false"
# They are global, so LLVM's own are put back afterwards.
_USUAL = {"unroll-max-count": str(2**32 - 1), "min-jump-table-entries": "4", "x86-cmov-converter": "true"}


@contextmanager
def _tuned_llvm() -> Iterator[None]:
    for option, ours in LLVM_OPTIONS.items():
        llvm.set_option("", f"-{option}={ours}")
    try:
        yield
    finally:
        for option in LLVM_OPTIONS:
            llvm.set_option("", f"-{option}={_USUAL[option]}")


class _Library(JITCodeLibrary):
    _final_module: Any
    _linking_libraries: list[Any]

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if not function.is_declaration and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout


class _HelperLibrary(_Library):
    """A function that only compiled code calls. It waits, as it was lowered, for an entry to take it in.

    numba would optimise it and make machine code of it, and do both again in each of its callers.
    """

    def finalize(self) -> None:
        self.lowered = self._final_module
        # numba stores each function's environment in a variable, so that much must exist.
        names = [variable.name for variable in self.lowered.global_variables if "NumbaEnv" in variable.name]
        self._final_module = llvm.parse_assembly("\n".join(f'@"{name}" = common global ptr null' for name in names))
        self._finalize_final_module()


class EntryLibrary(_Library):
    def finalize(self) -> None:
        helpers: dict[_HelperLibrary, None] = {}
        waiting = self._linking_libraries
        self._linking_libraries = []
        while waiting:
            library = waiting.pop()
            library._ensure_finalized()
            if not isinstance(library, _HelperLibrary):
                self._linking_libraries.append(library)
            elif library not in helpers:
                helpers[library] = None
                waiting += library._linking_libraries
        own = {function.name for function in self.get_defined_functions()}
        for helper in helpers:
            self._final_module.link_in(helper.lowered, preserve=True)
        # With its subroutines private, LLVM sees that they never raise, and drops the checks around each call.
        for function in self.get_defined_functions():
            if function.name not in own and function.linkage == llvm.Linkage.external:
                function.linkage = "internal"
        with _tuned_llvm():
            super().finalize()

    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager(loop_vectorize=False, slp_vectorize=False)
        # Only once its helpers are inlined does a subroutine plainly never raise, so that is looked for again.
        passes.add_ipsccp_pass()
        passes.add_dead_arg_elimination_pass()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.run(self._final_module, builder)


class Pipeline(Compiler):
    library_class: Any = None

    def compile_extra(self, function: Any) -> Any:
        # Only entries let go of the interpreter lock.
        kind = self.library_class or (EntryLibrary if self.state.flags.release_gil else _HelperLibrary)
        self.state.library = kind(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)
