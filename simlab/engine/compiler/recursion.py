"""A guard for functions that call themselves: compiled code has no recursion limit, and would crash the process."""

import ctypes
import functools
from typing import Any

from llvmlite import binding as llvm
from llvmlite import ir as llvm_ir
from numba.core import cgutils, compiler_machinery, ir, types
from numba.extending import intrinsic

KEY = "simlab_stack_top"
_MOST_STACK_BYTES = 256 * 1024
"""Half of what a thread has on macOS."""


@functools.cache
def install_key() -> None:
    """Make the thread-local slot in which the guard keeps the highest stack address that it has seen."""
    ctypes.pythonapi.PyThread_tss_alloc.restype = ctypes.c_void_p
    key = ctypes.pythonapi.PyThread_tss_alloc()
    ctypes.pythonapi.PyThread_tss_create(ctypes.c_void_p(key))
    llvm.add_symbol(KEY, key)


@intrinsic
def _check_stack(typing: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        word, module = cgutils.intp_t, builder.module
        key = builder.ptrtoint(module.globals.get(KEY) or llvm_ir.GlobalVariable(module, word, KEY), word)
        read = cgutils.get_or_insert_function(module, llvm_ir.FunctionType(word, [word]), "PyThread_tss_get")
        write = cgutils.get_or_insert_function(
            module, llvm_ir.FunctionType(cgutils.int32_t, [word] * 2), "PyThread_tss_set"
        )
        here, seen = builder.ptrtoint(cgutils.alloca_once(builder, word), word), builder.call(read, [key])
        top = builder.select(builder.icmp_unsigned(">", here, seen), here, seen)
        builder.call(write, [key, top])
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">", builder.sub(top, here), word(_MOST_STACK_BYTES))):
            context.call_conv.return_user_exc(builder, RecursionError, ("a function calls itself too deeply",))
        return context.get_dummy_value()

    return types.none(), emit


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class GuardRecursion(compiler_machinery.FunctionPass):
    """Wherever bounds are checked, starts each function that names itself with a look at the stack."""

    _name = "simlab_guard_recursion"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        if not state.flags.boundscheck:
            return False
        function, blocks = state.func_id.func, state.func_ir.blocks
        values = (step.value for block in blocks.values() for step in block.find_insts(ir.Assign))
        named = (value.value for value in values if isinstance(value, ir.Global | ir.FreeVar))
        if not any(getattr(value, "py_func", None) is function for value in named):
            return False
        entry = blocks[min(blocks)]
        check, result = (entry.scope.make_temp(entry.loc) for _ in range(2))
        entry.prepend(ir.Assign(ir.Expr.call(check, (), (), entry.loc), result, entry.loc))
        entry.prepend(ir.Assign(ir.Global("check_stack", _check_stack, entry.loc), check, entry.loc))
        return True
