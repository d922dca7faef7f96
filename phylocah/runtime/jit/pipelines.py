"""Compile each helper's code once, as a part of the kernels that call it.

Numba would first optimise every helper by itself and make machine code of it, which nothing runs.
"""

from typing import Any

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _KernelLibrary(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        """Only put the variables in registers. The kernel gets every pass once it is whole."""
        module.data_layout = self._codegen._data_layout
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.run(module, self._codegen._pass_builder())


class _HelperLibrary(_KernelLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_specific(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # the copy that kernels take
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"  # for which LLVM makes no code
        super()._finalize_specific()


class KernelPipeline(Compiler):
    library = _KernelLibrary

    def compile_extra(self, function: Any) -> Any:
        self.state.library = self.library(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class HelperPipeline(KernelPipeline):
    library = _HelperLibrary
