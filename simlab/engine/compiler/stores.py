"""Stores into fields and arrays, wherever bounds are checked: compiled code would wrap or cut a number silently."""

import operator
from collections.abc import Callable
from typing import Any

from numba.core import cgutils, errors, types, typing

Visit = Callable[[Any, Any], None]
"""Emits code for a value, given its type and itself."""


def is_sequence(kind: Any) -> bool:
    return isinstance(kind, types.BaseTuple | types.List | types.RangeType) or (
        isinstance(kind, types.Array) and kind.ndim > 0
    )


def _each_item(context: Any, builder: Any, kind: Any, value: Any, visit: Visit) -> None:
    if isinstance(kind, types.BaseTuple):
        for item_kind, item in zip(kind.types, cgutils.unpack_tuple(builder, value, len(kind)), strict=True):
            visit(item_kind, item)
    elif isinstance(kind, types.RangeType):
        span = context.make_helper(builder, kind, value)
        with cgutils.for_range(builder, _length(context, builder, kind, value)) as loop:
            start, step = (context.cast(builder, part, kind.dtype, types.int64) for part in (span.start, span.step))
            visit(types.int64, builder.add(start, builder.mul(step, loop.index)))
    else:
        signature = context.typing_context.resolve_function_type(operator.getitem, (kind, types.intp), {})
        with cgutils.for_range(builder, _length(context, builder, kind, value)) as loop:
            item = context.get_function(operator.getitem, signature)(builder, (value, loop.index))
            visit(signature.return_type, item)
            if context.enable_nrt:
                context.nrt.decref(builder, signature.return_type, item)


def _length(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.BaseTuple):
        return context.get_constant(types.intp, len(kind))
    if isinstance(kind, types.RangeType):
        return context.compile_internal(builder, lambda span: len(span), typing.signature(types.intp, kind), [value])
    return context.get_function(len, typing.signature(types.intp, kind))(builder, (value,))


def each_number(context: Any, builder: Any, kind: Any, value: Any, visit: Visit) -> None:
    """Visit a value, or else all that it holds, however deep."""
    if is_sequence(kind):
        _each_item(context, builder, kind, value, lambda inner, item: each_number(context, builder, inner, item, visit))
    else:
        visit(types.unliteral(kind), context.cast(builder, value, kind, types.unliteral(kind)))


def check_fit(context: Any, builder: Any, place: Any, kind: Any, value: Any, is_field: bool) -> None:
    """Check that a number, or each of some numbers, is the same once it is stored as the type `place`."""
    if not (isinstance(place, types.Integer) and place.signed):
        return

    def check(number: Any, item: Any) -> None:
        if isinstance(number, types.Optional):
            number, item = number.type, context.cast(builder, item, number, number.type)
        if isinstance(number, types.Float) and is_field:
            raise errors.TypingError(
                "simlab: A fraction is stored in a whole-number field. Divide with //, or use int()"
            )
        if isinstance(number, types.Integer) and number.bitwidth > place.bitwidth:
            kept = context.cast(builder, context.cast(builder, item, number, place), place, number)
            with cgutils.if_unlikely(builder, builder.icmp_signed("!=", kept, item)):
                message = f"a number is too large for an {place} field. Use a wider one"
                context.call_conv.return_user_exc(builder, OverflowError, (message,))

    each_number(context, builder, kind, value, check)


def fill(context: Any, builder: Any, field: Any, address: Any, kind: Any, value: Any) -> None:
    """Give an array field the items of a list, a tuple or an array of its size, or else one number all through."""
    size = context.get_constant(types.intp, field.nitems)
    draft = cgutils.alloca_once(
        builder, context.get_data_type(field.dtype), field.nitems
    )  # `value` may be of the field
    cursor = cgutils.alloca_once_value(builder, size.type(0))

    def put(shape: tuple[int, ...], part_kind: Any, part: Any) -> None:
        if not shape:
            if is_sequence(part_kind):
                raise errors.TypingError("simlab: A list is stored where the field has room for one number")
            check_fit(context, builder, field.dtype, part_kind, part, is_field=True)
            at, number = builder.load(cursor), context.cast(builder, part, part_kind, field.dtype)
            context.pack_value(builder, field.dtype, number, builder.gep(draft, [at]))
            builder.store(builder.add(at, at.type(1)), cursor)
        elif is_sequence(part_kind):
            length = _length(context, builder, part_kind, part)
            with cgutils.if_unlikely(builder, builder.icmp_signed("!=", length, length.type(shape[0]))):
                message = f"the field has {shape[0]} items, and is given more or fewer"
                context.call_conv.return_user_exc(builder, ValueError, (message,))
            _each_item(context, builder, part_kind, part, lambda *item: put(shape[1:], *item))
        else:
            with cgutils.for_range(builder, size.type(shape[0])):
                put(shape[1:], part_kind, part)

    put(field.shape, kind, value)
    cgutils.raw_memcpy(builder, address, draft, size, field.size)
