"""Teaches numba to read and write records.

Every integer field is read as int64 and no index wraps around, so compiled arithmetic is Python's.
numba's own record type does neither, and takes longer to compile.
"""

import ctypes
import inspect
import math
import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.imputils import lower_builtin, lower_cast, lower_getattr_generic, lower_setattr_generic
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global
from numba.extending import NativeValue, models, register_model, typeof_impl, unbox
from numba.np.numpy_support import from_dtype

from lfsim.simcore.native.structs import ArrayField, Link, Numbers, Record, address_of

BYTE, SHORT, INT, WORD = map(ir.IntType, (8, 16, 32, 64))
BYTE_POINTER = BYTE.as_pointer()

_SCALARS = {
    ctypes.c_uint8: types.uint8,
    ctypes.c_int8: types.int8,
    ctypes.c_int16: types.int16,
    ctypes.c_int32: types.int32,
    ctypes.c_int64: types.int64,
    ctypes.c_double: types.float64,
    ctypes.c_bool: types.boolean,
}
_layouts: dict[str, Any] = {}
_method_names: set[str] = set()


class Ref(types.Type):
    """The address of a record or an array. It holds only a name, so numba's cache can pickle it."""

    @property
    def layout(self) -> Any:
        return _layouts[self.name]

    def can_convert_to(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, Ref) and issubclass(self.layout, other.layout) else None

    def member(self, name: str) -> Any:
        """The compiled method or property `name`, if the record has one."""
        return getattr(self.layout, "_compiled_", {}).get(name)

    def alias_name(self, name: str) -> str:
        """A field's name, after that of the record that declares it."""
        return f"{next(cls for cls in self.layout.__mro__ if name in vars(cls)).__name__}.{name}"

    def field(self, name: str) -> Any:
        """The ctypes type of the field `name`, or None."""
        for cls in self.layout.__mro__:
            if stored := dict(vars(cls).get("_fields_", ())).get(name):
                link = getattr(cls, name)
                return link.target if isinstance(link, Link) else stored
        return None


def _name_of(layout: Any) -> str:
    if issubclass(layout, ctypes.Array):
        return f"{_name_of(layout._type_)}[{layout._length_}]"
    return f"{layout.__module__}.{layout.__qualname__}"


def type_of(layout: Any) -> Any:
    """The numba type that a value stored as `layout` has in compiled code."""
    if scalar := _SCALARS.get(layout):
        return types.int64 if isinstance(scalar, types.Integer) else scalar
    _layouts[_name_of(layout)] = layout
    return Ref(_name_of(layout))


@register_model(Ref)
class _RefModel(models.PrimitiveModel):
    def __init__(self, manager: Any, ref: Ref) -> None:
        super().__init__(manager, ref, BYTE_POINTER)


@lower_cast(Ref, Ref)
def _as_base_record(context: Any, builder: Any, derived: Ref, base: Ref, pointer: Any) -> Any:
    return pointer


@typeof_impl.register(Record)
def _typeof_record(value: Record, context: Any) -> Any:
    return type_of(type(value))


@unbox(Ref)
def _unbox(ref: Ref, value: Any, c: Any) -> Any:
    function = c.pyapi.unserialize(c.pyapi.serialize_object(address_of))
    address = c.pyapi.call_function_objargs(function, [value])
    pointer = c.pyapi.long_as_voidptr(address)
    c.pyapi.decref(address)
    c.pyapi.decref(function)
    return NativeValue(pointer)


def call_named(builder: Any, name: str, returns: Any, *args: Any) -> Any:
    """Call an intrinsic of LLVM or a function of C."""
    kind = ir.FunctionType(returns, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)


def features_of(context: Any) -> list[str]:
    """Of the processor that the code is for, such as +avx2."""
    return list(context.codegen().magic_tuple()[2].split(","))


def advance(builder: Any, pointer: Any, offset: Any) -> Any:
    return builder.gep(pointer, [WORD(offset) if isinstance(offset, int) else offset], inbounds=True)


def with_alias_tag(access: Any, what: object) -> Any:
    """Tell LLVM's alias analysis that a load or store touches one kind of memory: a field, or items of a type.

    Without this, every card written to a pile would make LLVM read the whole game again.
    """
    module = access.module
    kind = module.add_metadata([str(what), module.add_metadata(["lfsim"]), WORD(0)])
    access.set_metadata("tbaa", module.add_metadata([kind, kind, WORD(0)]))
    return access


def _load(context: Any, builder: Any, pointer: Any, layout: Any, what: object) -> Any:
    if (scalar := _SCALARS.get(layout)) is None:
        return pointer
    stored = with_alias_tag(builder.load(builder.bitcast(pointer, context.get_data_type(scalar).as_pointer())), what)
    return context.cast(builder, context.get_data_as_value(builder, scalar, stored), scalar, type_of(layout))


def _store(context: Any, builder: Any, pointer: Any, layout: Any, what: object, value: Any, value_type: Any) -> None:
    if (scalar := _SCALARS.get(layout)) is None:
        cgutils.raw_memcpy(builder, pointer, value, WORD(ctypes.sizeof(layout)), 1)
        return
    stored = context.get_value_as_data(builder, scalar, context.cast(builder, value, value_type, scalar))
    with_alias_tag(builder.store(stored, builder.bitcast(pointer, stored.type.as_pointer())), what)


def _call(context: Any, builder: Any, function: Any, signature: Any, args: Any) -> Any:
    call = context.get_function(types.Dispatcher(function), signature)
    context.add_linking_libs(call.libs)
    return call(builder, args)


def _bound_method(ref: Ref, name: str) -> Any:
    function = ref.member(name)

    class Method(AbstractTemplate):
        key = (Ref, name)

        def generic(self, args: Any, keywords: Any) -> Any:
            signature = types.Dispatcher(function).get_call_type(self.context, (ref, *args), keywords)
            return signature and signature.as_method()

    if name not in _method_names:
        _method_names.add(name)

        @lower_builtin((Ref, name), Ref, types.VarArg(types.Any))
        def call_method(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return _call(context, builder, signature.args[0].member(name), signature, args)

    return types.BoundFunction(Method, ref)


def _array_type(numbers: Numbers) -> Any:
    return types.Array(from_dtype(numbers.dtype), len(numbers.shape), "C", readonly=numbers.is_linked)


def _array_at(context: Any, builder: Any, place: Any, numbers: Numbers) -> Any:
    """An array over memory that it does not own, so it costs no allocation."""
    array = context.make_array(_array_type(numbers))(context, builder)
    size = numbers.dtype.itemsize
    data = builder.load(builder.bitcast(place, BYTE_POINTER.as_pointer())) if numbers.is_linked else place
    shape = [WORD(length) for length in numbers.shape]
    strides = [WORD(size * math.prod(numbers.shape[axis + 1 :])) for axis in range(len(shape))]
    data = builder.bitcast(data, array.data.type)
    context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=WORD(size), meminfo=None)
    return array._getvalue()


def _copy_into(target: Any, source: Any) -> None:
    target[:] = source


@infer_getattr
class _Attributes(AttributeTemplate):
    key = Ref

    def generic_resolve(self, ref: Ref, name: str) -> Any:
        if isinstance(field := getattr(ref.layout, name, None), ArrayField):
            return _array_type(field.numbers)
        if (function := ref.member(name)) is None:
            layout = ref.field(name)
            return layout and type_of(layout)
        if isinstance(inspect.getattr_static(ref.layout, name), property):
            return types.Dispatcher(function).get_call_type(self.context, (ref,), {}).return_type
        return _bound_method(ref, name)


@lower_getattr_generic(Ref)
def _get_attribute(context: Any, builder: Any, ref: Ref, pointer: Any, name: str) -> Any:
    if function := ref.member(name):
        signature = types.Dispatcher(function).get_call_type(context.typing_context, (ref,), {})
        return _call(context, builder, function, signature, [pointer])
    field = getattr(ref.layout, name)
    place = advance(builder, pointer, field.offset)
    if isinstance(field, ArrayField):
        return _array_at(context, builder, place, field.numbers)
    if isinstance(field, Link):
        return with_alias_tag(builder.load(builder.bitcast(place, BYTE_POINTER.as_pointer())), ref.alias_name(name))
    return _load(context, builder, place, ref.field(name), ref.alias_name(name))


@lower_setattr_generic(Ref)
def _set_attribute(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    ref, value_type = signature.args
    if ref.field(name) is None or name not in getattr(ref.layout, "_writable_", (name,)):
        raise TypingError(f"'{name}' cannot be changed")
    field = getattr(ref.layout, name)
    place = advance(builder, args[0], field.offset)
    if isinstance(field, ArrayField):
        target = _array_at(context, builder, place, field.numbers)
        context.compile_internal(builder, _copy_into, types.none(value_type, value_type), [target, args[1]])
    elif isinstance(field, Link):
        builder.store(args[1], builder.bitcast(place, BYTE_POINTER.as_pointer()))
    else:
        _store(context, builder, place, ref.field(name), ref.alias_name(name), args[1], value_type)


def _item_type(args: Any) -> Any:
    row, index = args[:2]
    if isinstance(row, Ref) and issubclass(row.layout, ctypes.Array) and isinstance(index, types.Integer):
        return type_of(row.layout._type_)
    return None


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):
    def generic(self, args: Any, keywords: Any) -> Any:
        item = _item_type(args)
        return item and item(args[0], types.int64)


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):
    def generic(self, args: Any, keywords: Any) -> Any:
        item = _item_type(args)
        return item and types.none(args[0], types.int64, item)


def item_address(context: Any, builder: Any, row: Ref, pointer: Any, index: Any, span: int = 1) -> Any:
    """The address of `span` items of an array, checked when NUMBA_BOUNDSCHECK is set."""
    if context.enable_boundscheck:
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">", index, WORD(row.layout._length_ - span))):
            context.call_conv.return_user_exc(builder, IndexError, (f"index outside {row.name}",))
    return advance(builder, pointer, builder.mul(index, WORD(ctypes.sizeof(row.layout._type_))))


@lower_builtin(operator.getitem, Ref, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    row = signature.args[0]
    return _load(context, builder, item_address(context, builder, row, *args), row.layout._type_, row.layout._type_)


@lower_builtin(operator.setitem, Ref, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    row, _, value_type = signature.args
    place = item_address(context, builder, row, args[0], args[1])
    _store(context, builder, place, row.layout._type_, row.layout._type_, args[2], value_type)
    return context.get_dummy_value()
