"""Cheaper use of records, for simlab's own packages that never count an index from the end of an array.

numba tests each signed index for that, which takes an eighth of the time of code that follows index after index. It
also builds a whole array for each look at an array field, which takes an eighth of a compile. Here an item of a field
is one address.
"""

import math
import operator
import sys
from typing import Any

from llvmlite import ir as llvm
from numba.core import cgutils, ir, lowering, types

_I64 = llvm.IntType(64)
_ZERO_OR_ONE = llvm.ArrayType(llvm.DoubleType(), 2)([0.0, 1.0])


def promises_forward_indices(function: Any) -> bool:
    """Whether a package that the function lies in says `FORWARD_INDICES = True`."""
    parts = function.__module__.split(".")
    packages = (sys.modules.get(".".join(parts[:depth])) for depth in range(1, len(parts)))
    return any(vars(package).get("FORWARD_INDICES") is True for package in packages if package)


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.BaseTuple):
        return types.BaseTuple.from_types([_unsigned(part) for part in index])
    return types.uintp if isinstance(index, types.Integer) else index


def _with_unsigned_index(signature: Any) -> Any:
    container, index, *rest = signature.args
    return (
        signature.replace(args=(container, _unsigned(index), *rest))
        if isinstance(container, types.Array)
        else signature
    )


def _is_one_item(array: Any, index: Any) -> bool:
    parts = index if isinstance(index, types.BaseTuple) else [index]
    is_whole = isinstance(array, types.NestedArray) and len(parts) == array.ndim
    return is_whole and all(isinstance(part, types.Integer) for part in parts)


def _is_scalar(kind: Any) -> bool:
    return isinstance(kind, types.Number | types.Boolean)


class ForwardLower(lowering.Lower):
    """Takes every index into an array as unsigned, and goes straight to the fields of records."""

    def lower_expr(self, result: Any, expression: Any) -> Any:
        if expression.op == "getattr" and isinstance(record := self.typeof(expression.value.name), types.Record):
            kind = record.typeof(expression.attr)
            if isinstance(kind, types.NestedArray):
                array = self._array_at(kind, self._field(expression.value, expression.attr, kind.dtype))
                return self.context.cast(self.builder, array, kind, result)
            if _is_scalar(kind):
                return self._load(self._field(expression.value, expression.attr, kind), kind, result)
        return super().lower_expr(result, expression)

    def lower_inst(self, step: Any) -> Any:
        if isinstance(step, ir.SetAttr) and isinstance(record := self.typeof(step.target.name), types.Record):
            if _is_scalar(kind := record.typeof(step.attr)):
                return self._store(self._field(step.target, step.attr, kind), kind, step.value)
        return super().lower_inst(step)

    def lower_getitem(self, result: Any, expression: Any, container: Any, index: Any, signature: Any) -> Any:
        array = self.typeof(container.name)
        if not _is_one_item(array, self.typeof(index.name)):
            return super().lower_getitem(result, expression, container, index, _with_unsigned_index(signature))
        if _is_scalar(array.dtype):
            return self._load(self._item(container, index), array.dtype, result)
        return self.context.cast(self.builder, self._item(container, index), array.dtype, result)

    def lower_setitem(self, container: Any, index: Any, item: Any, signature: Any) -> Any:
        array = self.typeof(container.name)
        if _is_one_item(array, self.typeof(index.name)) and _is_scalar(array.dtype):
            return self._store(self._item(container, index), array.dtype, item)
        return super().lower_setitem(container, index, item, _with_unsigned_index(signature))

    def lower_binop(self, result: Any, expression: Any, operation: Any) -> Any:
        """LLVM makes a branch of a number times a flag, which is written so for the very purpose of avoiding one."""
        operands = (expression.lhs, expression.rhs)
        kinds = [types.unliteral(self.typeof(operand.name)) for operand in operands]
        if operation is operator.mul and set(kinds) == {types.float64, types.boolean}:
            flag, number = (self.loadvar(operands[kinds.index(kind)].name) for kind in (types.boolean, types.float64))
            table = cgutils.global_constant(self.module, self.module.get_unique_name(".zero_or_one"), _ZERO_OR_ONE)
            factor = self.builder.load(self.builder.gep(table, [_I64(0), self.builder.zext(flag, _I64)], inbounds=True))
            return self.context.cast(self.builder, self.builder.fmul(number, factor), types.float64, result)
        return super().lower_binop(result, expression, operation)

    def _field(self, record: Any, name: str, kind: Any) -> Any:
        """The address of a field, as a pointer to `kind`."""
        offset, stored = self.typeof(record.name).offset(name), self.context.get_data_type(kind)
        return cgutils.get_record_member(self.builder, self.loadvar(record.name), offset, stored)

    def _array_at(self, kind: Any, data: Any) -> Any:
        model = self.context.data_model_manager[kind]
        known = {"nitems": kind.nitems, "itemsize": kind.size, "shape": kind.shape, "strides": kind.strides}
        parts = [llvm.Constant(stored, None) for stored in model.get_value_type().elements]
        for name, value in known.items():
            position = model.get_field_position(name)
            parts[position] = llvm.Constant(parts[position].type, value)
        return self.builder.insert_value(llvm.Constant.literal_struct(parts), data, model.get_field_position("data"))

    def _item(self, container: Any, index: Any) -> Any:
        """The address of one item of an array field."""
        builder, array, kind = self.builder, self.typeof(container.name), self.typeof(index.name)
        given = [(self.loadvar(index.name), kind)]
        if isinstance(kind, types.BaseTuple):
            given = list(zip(cgutils.unpack_tuple(builder, given[0][0]), kind, strict=True))
        address = self.context.data_model_manager[array].get(builder, self.loadvar(container.name), "data")
        for axis, (value, part) in enumerate(given):
            position = self.context.cast(builder, value, part, types.int64)
            if self.context.enable_boundscheck:
                cgutils.do_boundscheck(self.context, builder, position, _I64(array.shape[axis]), axis)
            stride = math.prod(array.shape[axis + 1 :])
            offset = builder.mul(position, _I64(stride), flags=["nsw"]) if stride > 1 else position
            address = builder.gep(address, [offset], inbounds=True)
        return address

    def _load(self, address: Any, kind: Any, result: Any) -> Any:
        value = self.context.unpack_value(self.builder, kind, address, align=1)
        return self.context.cast(self.builder, value, kind, result)

    def _store(self, address: Any, kind: Any, variable: Any) -> None:
        self.context.pack_value(self.builder, kind, self._cast_var(variable, kind), address, align=1)
