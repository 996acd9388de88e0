"""Type and lower `Value` classes: constructors, constants, attributes, operators and loops.

In compiled code a value is an LLVM structure of its fields, which the optimiser splits into registers. Its
methods, properties and operators become calls of the plain functions that its class defines.
"""

import inspect
import operator
from types import FunctionType
from typing import Any

from numba.core import cgutils, errors, types
from numba.core.imputils import RefType, iternext_impl, lower_builtin, lower_constant, lower_getattr_generic
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    Signature,
    infer_getattr,
    infer_global,
)
from numba.core.typing.typeof import typeof_impl
from numba.extending import register_model

from simcore.jit.backend.calls import PlainFunction, bind_arguments, emit_call, signature_of
from simcore.jit.backend.diagnosis import spelling_hint
from simcore.jit.backend.numba_types import (
    CallableType,
    CursorType,
    SequenceType,
    ValueType,
    callable_model,
    numba_type,
)
from simcore.jit.values import Value, ValueClass, value_fields
from simcore.jit.width import wide_fields

# Making a value.


class Constructor(CallableType):
    """The type of a value class itself. Calling the class makes a value."""

    def get_call_type(self, context: Any, positional: tuple[Any, ...], keywords: Any) -> Any:
        field_types = tuple(map(numba_type, value_fields(self.target).values()))
        argument_types = bind_arguments(self.target, positional, keywords)
        for given, needed in zip(argument_types, field_types, strict=True):
            if context.can_convert(given, needed) is None:
                raise errors.TypingError(f"{self.target.__name__}() needs {needed} here, not {given}")
        return Signature(numba_type(self.target), field_types, None, inspect.signature(self.target))

    def get_impl_key(self, signature: Any) -> Any:
        return Constructor


register_model(Constructor)(callable_model)
typeof_impl.register(ValueClass)(lambda cls, context: Constructor(cls))
typeof_impl.register(Value)(lambda value, context: numba_type(value.__class__))


def make_struct(context: Any, builder: Any, struct_type: Any, fields: Any) -> Any:
    """Return the LLVM structure, of the given numba type, that holds these LLVM values."""
    return cgutils.make_anonymous_struct(builder, list(fields), context.get_value_type(struct_type))


@lower_builtin(Constructor, types.VarArg(types.Any))
def _construct(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    made = signature.return_type
    by_name = dict(zip(value_fields(made.cls), values, strict=True))
    return make_struct(context, builder, made, [by_name[name] for name in made.fields])


@lower_constant(ValueType)
def _constant(context: Any, builder: Any, value_type: ValueType, value: Value) -> Any:
    fields = [
        context.get_constant_generic(builder, field_type, getattr(value, name))
        for name, field_type in value_type.fields.items()
    ]
    return make_struct(context, builder, value_type, fields)


# Fields, properties and methods.


@infer_getattr
class _Attributes(AttributeTemplate):
    """Types `value.name`."""

    key = ValueType

    def generic_resolve(self, value_type: ValueType, name: str) -> Any:
        fields = value_fields(value_type.cls)
        if name in fields:
            return numba_type(fields[name])
        member = getattr(value_type.cls, name, None)
        if isinstance(member, property) and member.fget:
            return signature_of(member.fget, value_type).return_type
        if isinstance(member, FunctionType):
            return PlainFunction(member, value_type)
        raise errors.TypingError(f"{value_type} has no '{name}'" + spelling_hint(name, dir(value_type.cls)))


@lower_getattr_generic(ValueType)
def _attribute(context: Any, builder: Any, value_type: ValueType, value: Any, name: str) -> Any:
    field_names = list(value_type.fields)
    if name in field_names:
        return builder.extract_value(value, field_names.index(name))
    if name in wide_fields(value_type.cls):
        field_type = numba_type(value_fields(value_type.cls)[name])
        return context.get_constant_generic(builder, field_type, wide_fields(value_type.cls)[name])
    member = getattr(value_type.cls, name)
    if isinstance(member, property) and member.fget:
        return emit_call(context, builder, member.fget, [value_type], [value])
    return value  # A bound method is represented by the value that it is bound to.


@infer_getattr
class _StaticMethods(AttributeTemplate):
    """Types `Class.name`."""

    key = Constructor

    def generic_resolve(self, constructor: Constructor, name: str) -> Any:
        member = getattr(constructor.target, name, None)
        return PlainFunction(member) if isinstance(member, FunctionType) else None


@lower_getattr_generic(Constructor)
def _static_method(context: Any, builder: Any, constructor: Any, placeholder: Any, name: str) -> Any:
    return placeholder  # The type alone says which function is meant.


# Operators.


def _define_operator(operation: Any, method_name: str, operand_count: int, negate: bool = False) -> None:
    """Make `operation` on a value call the method of that name. `negate` inverts the method's answer."""
    # `item in value` takes an item of any type. The other binary operators take two values of one class.
    needs_same_class = operand_count == 2 and operation is not operator.contains

    @infer_global(operation)
    class Template(AbstractTemplate):
        def generic(self, operands: Any, keywords: Any) -> Any:
            if len(operands) != operand_count or not isinstance(operands[0], ValueType):
                return None
            if needs_same_class and operands[0] != operands[1]:
                return None
            method = getattr(operands[0].cls, method_name, None)
            return signature_of(method, *operands) if isinstance(method, FunctionType) else None

    other_operands = [types.Any] * (operand_count - 1)

    @lower_builtin(operation, ValueType, *other_operands)
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        method = getattr(signature.args[0].cls, method_name)
        result = emit_call(context, builder, method, signature.args, values)
        return builder.not_(result) if negate else result


for _name in ("add", "sub", "and", "or"):
    _define_operator(getattr(operator, f"__{_name}__"), f"__{_name}__", 2)
    _define_operator(getattr(operator, f"__i{_name}__"), f"__{_name}__", 2)  # `a += b` means `a = a + b`.
_define_operator(operator.contains, "__contains__", 2)
_define_operator(bool, "__bool__", 1)
_define_operator(operator.not_, "__bool__", 1, negate=True)
_define_operator(len, "__len__", 1)


def _emit_equal(context: Any, builder: Any, operand_type: Any, left: Any, right: Any) -> Any:
    """Write a comparison that goes field by field, as that of a dataclass does, but without branches."""
    if not isinstance(operand_type, ValueType):
        return context.generic_compare(builder, operator.eq, (operand_type, operand_type), (left, right))
    all_equal = cgutils.true_bit
    for index, field_type in enumerate(operand_type.fields.values()):
        left_field = builder.extract_value(left, index)
        right_field = builder.extract_value(right, index)
        is_equal = _emit_equal(context, builder, field_type, left_field, right_field)
        all_equal = builder.and_(all_equal, is_equal)
    return all_equal


@infer_global(operator.eq)
@infer_global(operator.ne)
class _Equality(AbstractTemplate):
    """Types `==` and `!=` between two values of one class."""

    def generic(self, operands: Any, keywords: Any) -> Any:
        if isinstance(operands[0], ValueType) and operands[0] == operands[1]:
            return Signature(types.boolean, tuple(operands), None)
        return None


@lower_builtin(operator.eq, ValueType, ValueType)
def _equal(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _emit_equal(context, builder, signature.args[0], *values)


@lower_builtin(operator.ne, ValueType, ValueType)
def _not_equal(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.not_(_emit_equal(context, builder, signature.args[0], *values))


# Loops. `for item in value` runs as `while rest: item = rest._head(); rest = rest._tail()`.


@lower_builtin("getiter", SequenceType)
def _start_loop(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    rest = cgutils.alloca_once_value(builder, values[0])
    return make_struct(context, builder, signature.return_type, [rest])


@lower_builtin("iternext", CursorType)
@iternext_impl(RefType.UNTRACKED)
def _next_item(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    sequence_type = signature.args[0].sequence
    rest = builder.extract_value(values[0], 0)

    def call_on_rest(method_name: str) -> Any:
        method = getattr(sequence_type.cls, method_name)
        return emit_call(context, builder, method, [sequence_type], [builder.load(rest)])

    has_more = call_on_rest("__bool__")
    result.set_valid(has_more)
    with builder.if_then(has_more):
        result.yield_(call_on_rest("_head"))
        builder.store(call_on_rest("_tail"), rest)
