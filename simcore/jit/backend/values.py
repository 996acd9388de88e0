"""Values in compiled code: making one, its fields, methods and operators, and looping over it."""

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

from simcore.jit.backend.diagnosis import unknown_name
from simcore.jit.backend.functions import Routine, bind, emit_call, signature_of
from simcore.jit.backend.numba_types import (
    CallableType,
    CursorType,
    SequenceType,
    ValueType,
    callable_model,
    numba_type,
)
from simcore.jit.values import Value, ValueClass, value_fields


class Constructor(CallableType):
    def get_call_type(self, context: Any, given: tuple[Any, ...], keywords: Any) -> Any:
        fields = tuple(map(numba_type, value_fields(self.target).values()))
        for have, want in zip(bind(self.target, tuple(given), keywords), fields, strict=True):
            if context.can_convert(have, want) is None:
                raise errors.TypingError(f"{self.target.__name__}() needs {want} here, not {have}")
        return Signature(numba_type(self.target), fields, None, inspect.signature(self.target))

    def get_impl_key(self, signature: Any) -> Any:
        return Constructor


register_model(Constructor)(callable_model)
typeof_impl.register(ValueClass)(lambda cls, context: Constructor(cls))
typeof_impl.register(Value)(lambda value, context: numba_type(value.__class__))


def assemble(context: Any, builder: Any, kind: Any, parts: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, list(parts), context.get_value_type(kind))


@lower_builtin(Constructor, types.VarArg(types.Any))
def _construct(context: Any, builder: Any, signature: Any, parts: Any) -> Any:
    return assemble(context, builder, signature.return_type, parts)


@lower_constant(ValueType)
def _constant(context: Any, builder: Any, kind: ValueType, value: Value) -> Any:
    fields = value_fields(kind.cls).items()
    parts = [
        context.get_constant_generic(builder, numba_type(of), getattr(value, name)) for name, of in fields
    ]
    return assemble(context, builder, kind, parts)


@infer_getattr
class _Attributes(AttributeTemplate):
    key = ValueType

    def generic_resolve(self, kind: ValueType, name: str) -> Any:
        fields, member = value_fields(kind.cls), getattr(kind.cls, name, None)
        if name in fields:
            return numba_type(fields[name])
        if isinstance(member, property) and member.fget:
            return signature_of(member.fget, kind).return_type
        if isinstance(member, FunctionType):
            return Routine(member, kind)
        raise errors.TypingError(f"{kind} has no '{name}'" + unknown_name(name, dir(kind.cls)))


@lower_getattr_generic(ValueType)
def _attribute(context: Any, builder: Any, kind: ValueType, value: Any, name: str) -> Any:
    fields = list(value_fields(kind.cls))
    if name in fields:
        return builder.extract_value(value, fields.index(name))
    member = getattr(kind.cls, name)
    if isinstance(member, property) and member.fget:
        return emit_call(context, builder, member.fget, [kind], [value])
    return value


@infer_getattr
class _StaticMethods(AttributeTemplate):
    key = Constructor

    def generic_resolve(self, kind: Constructor, name: str) -> Any:
        member = getattr(kind.target, name, None)
        return Routine(member) if isinstance(member, FunctionType) else None


@lower_getattr_generic(Constructor)
def _static_method(context: Any, builder: Any, kind: Any, value: Any, name: str) -> Any:
    return value


def _support(operation: Any, method: str, operands: int, negate: bool = False) -> None:
    """Make `operation` on a value call its `method`."""

    @infer_global(operation)
    class Template(AbstractTemplate):
        def generic(self, given: Any, keywords: Any) -> Any:
            if len(given) != operands or not isinstance(given[0], ValueType):
                return None
            function = getattr(given[0].cls, method, None)
            fits = operands == 1 or operation is operator.contains or given[0] == given[1]
            return signature_of(function, *given) if isinstance(function, FunctionType) and fits else None

    @lower_builtin(operation, ValueType, *[types.Any] * (operands - 1))
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = emit_call(context, builder, getattr(signature.args[0].cls, method), signature.args, values)
        return builder.not_(result) if negate else result


for _name in ("add", "sub", "and", "or"):
    _support(getattr(operator, f"__{_name}__"), f"__{_name}__", 2)
    _support(getattr(operator, f"__i{_name}__"), f"__{_name}__", 2)
_support(operator.contains, "__contains__", 2)
_support(bool, "__bool__", 1)
_support(operator.not_, "__bool__", 1, negate=True)
_support(len, "__len__", 1)


def _equal(context: Any, builder: Any, kind: Any, a: Any, b: Any) -> Any:
    if not isinstance(kind, ValueType):
        return context.generic_compare(builder, operator.eq, (kind, kind), (a, b))
    same = cgutils.true_bit
    for index, field in enumerate(value_fields(kind.cls).values()):
        parts = builder.extract_value(a, index), builder.extract_value(b, index)
        same = builder.and_(same, _equal(context, builder, numba_type(field), *parts))
    return same


@infer_global(operator.eq)
@infer_global(operator.ne)
class _Equality(AbstractTemplate):
    def generic(self, given: Any, keywords: Any) -> Any:
        is_ours = isinstance(given[0], ValueType) and given[0] == given[1]
        return Signature(types.boolean, tuple(given), None) if is_ours else None


@lower_builtin(operator.eq, ValueType, ValueType)
def _eq(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _equal(context, builder, signature.args[0], *values)


@lower_builtin(operator.ne, ValueType, ValueType)
def _ne(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.not_(_equal(context, builder, signature.args[0], *values))


@lower_builtin("getiter", SequenceType)
def _start_loop(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return assemble(context, builder, signature.return_type, [cgutils.alloca_once_value(builder, values[0])])


@lower_builtin("iternext", CursorType)
@iternext_impl(RefType.UNTRACKED)
def _next_item(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    kind, rest = signature.args[0].sequence, builder.extract_value(values[0], 0)

    def call(method: str) -> Any:
        return emit_call(context, builder, getattr(kind.cls, method), [kind], [builder.load(rest)])

    more = call("__bool__")
    result.set_valid(more)
    with builder.if_then(more):
        result.yield_(call("_head"))
        builder.store(call("_tail"), rest)
