"""Spare numba the work that it would do for nothing, which is half of a first build's.

This is the only module that knows numba's private names.
"""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import binding
from numba.core import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, Flags

_LAST_TRIED = (0, 68)  # a later numba compiles in its own, slower way


class _PartLibrary(JITCodeLibrary):
    """Only the callers optimise a part and make machine code of it."""

    def _optimize_final_module(self) -> None:
        self._for_callers: Any = self._final_module
        # numba fills in the variable that points to a function's environment, so that much stays.
        variables = self._for_callers.global_variables
        kept = (str(each) for each in variables if each.linkage == binding.Linkage.common)
        self._final_module: Any = binding.parse_assembly("\n".join(kept))
        for function in self._for_callers.functions:
            if not function.is_declaration and function.linkage == binding.Linkage.external:
                function.linkage = binding.Linkage.linkonce_odr

    def _get_module_for_linking(self) -> Any:
        self._ensure_finalized()
        return self._for_callers


class _Flags(Flags):
    """numba looks these up for each operator that it types, and its own are slow to compare."""

    def __hash__(self) -> int:
        return len(self._values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Flags) and self._values == other._values


class _Compiler(Compiler):
    def compile_extra(self, func: Callable[..., Any]) -> Any:
        self.state.flags = _Flags(self.state.flags)
        if self.state.flags.forceinline:
            self.state.library = _PartLibrary(self.state.targetctx.codegen(), func.__qualname__)
        return super().compile_extra(func)


COMPILER = _Compiler if numba.version_info[:2] <= _LAST_TRIED else Compiler


def without_literals(part: Any) -> Any:
    """Or it would be compiled once more for each constant that it is called with."""
    template = part.get_call_template
    part.get_call_template = lambda args, named: template(tuple(map(types.unliteral, args)), named)
    return part


def kept_signatures(kernel: Any) -> list[Any]:
    """The types of arguments for which the cache has machine code that suits this processor."""
    if COMPILER is Compiler:
        return []
    cache, codegen = kernel._cache, kernel.targetctx.codegen()
    return [
        key[0]
        for key in cache._cache_file._load_index()
        if key == cache._index_key(key[0], codegen)
    ]
