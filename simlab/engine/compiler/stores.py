"""A check on each store, wherever bounds are checked: compiled code would wrap or cut a number silently."""

from typing import Any

from numba.core import cgutils, compiler_machinery, errors, ir, types
from numba.extending import intrinsic


@intrinsic(prefer_literal=True)
def _check_store(typing: Any, target: Any, name: Any, value: Any) -> Any:
    if not isinstance(name, types.StringLiteral):
        return None
    field: Any = None
    number = types.unliteral(value)
    if isinstance(target, types.Record) and name.literal_value in target.fields:
        field = target.typeof(name.literal_value)
    elif isinstance(target, types.Array):
        field = target.dtype
    is_integer = isinstance(field, types.Integer) and field.signed
    if is_integer and isinstance(number, types.Float) and isinstance(target, types.Record | types.NestedArray):
        raise errors.TypingError("simlab: A fraction is stored in a whole-number field. Divide with //, or use int()")

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if is_integer and isinstance(number, types.Integer) and number.bitwidth > field.bitwidth:
            kept = context.cast(builder, context.cast(builder, args[2], number, field), field, number)
            with cgutils.if_unlikely(builder, builder.icmp_signed("!=", kept, args[2])):
                message = f"a number is too large for an {field} field. Use a wider one"
                context.call_conv.return_user_exc(builder, OverflowError, (message,))
        return context.get_dummy_value()

    return types.none(target, name, number), emit


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class CheckStores(compiler_machinery.FunctionPass):
    _name = "simlab_check_stores"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        if not state.flags.boundscheck:
            return False
        for block in state.func_ir.blocks.values():
            block.body = [each for step in block.body for each in (*_check_before(step, block.scope), step)]
        return True


def _check_before(step: Any, scope: Any) -> list[Any]:
    if not isinstance(step, ir.SetAttr | ir.SetItem):
        return []
    check, name, result = (scope.make_temp(step.loc) for _ in range(3))
    return [
        ir.Assign(ir.Global("check_store", _check_store, step.loc), check, step.loc),
        ir.Assign(ir.Const(getattr(step, "attr", ""), step.loc), name, step.loc),
        ir.Assign(ir.Expr.call(check, (step.target, name, step.value), (), step.loc), result, step.loc),
    ]
