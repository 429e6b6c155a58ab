"""The compiled form of each function in `primitives`, as LLVM instructions."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, errors, types
from numba.extending import intrinsic

from simlab.engine.compiler.layouts import extends

_I1, _I8, _I32, _I64, _I128 = (ir.IntType(width) for width in (1, 8, 32, 64, 128))


def _on_integers(name: str, emit: Callable[..., Any], arity: int) -> Any:
    """An intrinsic from 64-bit integers to a 64-bit integer. `emit` gets the context, the builder and the operands."""

    def typed(*given: Any) -> Any:
        if not all(isinstance(kind, types.Integer | types.Boolean) for kind in given):
            return None
        return types.int64(*[types.int64] * arity), lambda context, builder, _, args: emit(context, builder, *args)

    definition = (lambda typing, a: typed(a)) if arity == 1 else (lambda typing, a, b: typed(a, b))
    definition.__name__ = name
    return intrinsic(definition)


def _drop_lowest(builder: Any, bits: Any) -> Any:
    return builder.and_(bits, builder.sub(bits, _I64(1)))


def _nth_bit(context: Any, builder: Any, bits: Any, n: Any) -> Any:
    if "+bmi2" in context.codegen().magic_tuple()[2]:
        deposit = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(_I64, [_I64, _I64]), "llvm.x86.bmi.pdep.64"
        )
        return builder.cttz(builder.call(deposit, [builder.shl(_I64(1), n), bits]), _I1(0))
    rest = cgutils.alloca_once_value(builder, bits)
    with cgutils.for_range(builder, n):
        builder.store(_drop_lowest(builder, builder.load(rest)), rest)
    return builder.cttz(builder.load(rest), _I1(0))


def _high_product(context: Any, builder: Any, a: Any, b: Any) -> Any:
    product = builder.mul(builder.zext(a, _I128), builder.zext(b, _I128))
    return builder.trunc(builder.lshr(product, _I128(64)), _I64)


popcount = _on_integers("popcount", lambda _, builder, bits: builder.ctpop(bits), 1)
lowest = _on_integers("lowest", lambda _, builder, bits: builder.cttz(bits, _I1(0)), 1)
highest = _on_integers("highest", lambda _, builder, bits: builder.sub(_I64(63), builder.ctlz(bits, _I1(0))), 1)
drop_lowest = _on_integers("drop_lowest", lambda _, builder, bits: _drop_lowest(builder, bits), 1)
nth_bit = _on_integers("nth_bit", _nth_bit, 2)
shift_down = _on_integers("shift_down", lambda _, builder, bits, places: builder.lshr(bits, places), 2)
wrapping_add = _on_integers("wrapping_add", lambda _, builder, a, b: builder.add(a, b), 2)
wrapping_mul = _on_integers("wrapping_mul", lambda _, builder, a, b: builder.mul(a, b), 2)
high_product = _on_integers("high_product", _high_product, 2)


def _is_block(kind: Any) -> bool:
    return isinstance(kind, types.Record | types.NestedArray)


def _block(context: Any, builder: Any, kind: Any, value: Any) -> tuple[Any, Any]:
    """The first byte and the size of a record or of an array field."""
    if isinstance(kind, types.Record):
        return builder.bitcast(value, cgutils.voidptr_t), _I64(kind.size)
    data = context.make_array(kind)(context, builder, value).data
    return builder.bitcast(data, cgutils.voidptr_t), _I64(kind.nitems * kind.size)


def _shared_bytes(a: Any, b: Any) -> int | None:
    """The size of two blocks of one kind, or of what a record has in common with its subclass. Else None."""
    if a == b and _is_block(a):
        return int(a.size if isinstance(a, types.Record) else a.nitems * a.size)
    if not (extends(a, b) or extends(b, a)):
        return None
    # The subclass may keep a field of its own in the padding at the end of its base.
    layout = min(a.dtype, b.dtype, key=len)
    return int(max(part[1] + part[0].itemsize for part in layout.fields.values()))


def _on_stack(context: Any, builder: Any, kind: Any) -> Any:
    with builder.goto_entry_block():
        slot = builder.alloca(context.get_value_type(kind).pointee)
        slot.align = 64  # a cache line, so that no wide store straddles two
    return slot


@intrinsic
def clear(typing: Any, target: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cgutils.memset(builder, *_block(context, builder, target, args[0]), 0)
        return context.get_dummy_value()

    return (types.none(target), emit) if _is_block(target) else None


@intrinsic
def copy(typing: Any, target: Any, source: Any) -> Any:
    size = _shared_bytes(target, source)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        to, start = (_block(context, builder, *each)[0] for each in zip((target, source), args, strict=True))
        cgutils.raw_memcpy(builder, to, start, _I64(size), 1)
        return context.get_dummy_value()

    return (types.none(target, source), emit) if size else None


@intrinsic
def same(typing: Any, a: Any, b: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first, size = _block(context, builder, a, args[0])
        kind = ir.FunctionType(_I32, [cgutils.voidptr_t, cgutils.voidptr_t, _I64])
        compare = cgutils.get_or_insert_function(builder.module, kind, "memcmp")
        order = builder.call(compare, [first, _block(context, builder, b, args[1])[0], size])
        return builder.icmp_signed("==", order, _I32(0))

    return (types.boolean(a, b), emit) if _is_block(a) and a == b else None


@intrinsic
def spare(typing: Any, record: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        slot = _on_stack(context, builder, record)
        cgutils.raw_memcpy(builder, slot, args[0], _I64(record.size), 1)
        return slot

    return (record(record), emit) if isinstance(record, types.Record) else None


@intrinsic
def blank(typing: Any, kind: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        slot = _on_stack(context, builder, signature.return_type)
        cgutils.memset(builder, *_block(context, builder, signature.return_type, slot), 0)
        return slot

    is_record = isinstance(kind, types.TypeRef) and isinstance(kind.instance_type, types.Record)
    return (kind.instance_type(kind), emit) if is_record else None


@intrinsic
def record_at(typing: Any, address: Any, kind: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(signature.return_type))

    return kind.instance_type(types.int64, kind), emit


@intrinsic
def address_of(typing: Any, record: Any) -> Any:
    return types.int64(record), lambda context, builder, signature, args: builder.ptrtoint(args[0], _I64)


@intrinsic
def as_move(typing: Any, value: Any) -> Any:
    if not isinstance(value.type if isinstance(value, types.Optional) else value, types.Integer | types.Boolean):
        raise errors.TypingError(f"simlab: A policy must return a move, which is a whole number, not <<{value}>>")
    return types.int64(value), lambda context, builder, _, args: context.cast(builder, args[0], value, types.int64)


def _call(context: Any, builder: Any, address: Any, kinds: Any, args: Any) -> Any:
    """Call a kernel in numba's own convention, so that an exception in it passes through the caller."""
    convention = context.call_conv
    kernel = builder.inttoptr(address, convention.get_function_type(types.int64, kinds).as_pointer())
    status, result = convention.call_function(builder, kernel, types.int64, kinds, args)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return result


@intrinsic
def call_kernel(typing: Any, address: Any, first: Any, second: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _call(context, builder, args[0], (first, second), args[1:])

    return types.int64(types.int64, first, second), emit


@intrinsic(prefer_literal=True)
def ask(typing: Any, turn: Any, policy: Any) -> Any:
    if not isinstance(turn, types.Record) or "delegates" not in turn.fields:
        raise errors.TypingError('simlab: `ask` takes the turn first, as in ask(turn, "random")')
    delegates = turn.typeof("delegates")
    if not isinstance(policy, types.StringLiteral) or policy.literal_value not in delegates.fields:
        raise errors.TypingError(f"simlab: `ask` takes one of these names, in quotes: {', '.join(delegates.fields)}")
    offset = turn.offset("delegates") + delegates.offset(policy.literal_value)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = builder.load(cgutils.get_record_member(builder, args[0], offset, _I64))
        with cgutils.if_unlikely(builder, builder.icmp_signed("==", address, _I64(0))):
            context.call_conv.return_user_exc(builder, RuntimeError, ("`ask` works in policies and mistakes alone",))
        return _call(context, builder, address, (turn, turn), (args[0], args[0]))

    return types.int64(turn, policy), emit
