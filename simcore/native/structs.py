"""Flat records that Python and compiled code share.

A record is declared like a dataclass and laid out as a C struct of small integers and fixed arrays.
Compiled code holds only its address, so passing one costs no reference counting.
"""

import ctypes
import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, TypeVar, get_args, get_origin

import numpy as np

U8 = Annotated[int, ctypes.c_uint8]
I8 = Annotated[int, ctypes.c_int8]
I16 = Annotated[int, ctypes.c_int16]
I32 = Annotated[int, ctypes.c_int32]

# `field: Annotated[SomeRecord, LINK]` holds the address of a record that is kept alive elsewhere.
LINK = "link"

if TYPE_CHECKING:
    # ctypes allows any attribute in a type checker's eyes, which would hide misspelt fields.
    class Record: ...
else:

    class Record(ctypes.Structure):
        """The base of every record."""


R = TypeVar("R", bound=Record)
_CACHE_LINE = 64
_PLAIN = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}


@dataclass(frozen=True)
class Numbers:
    """A field that is read as a NumPy array. It lies in the record or, if linked, is read-only and lies elsewhere."""

    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    is_linked: bool

    @property
    def items(self) -> Any:
        return np.ctypeslib.as_ctypes_type(self.dtype) * math.prod(self.shape)


def storage_of(annotation: Any) -> Any:
    """The ctypes type that stores a field. `Annotated[list[T], n]` is an array of n."""
    if isinstance(annotation, Numbers):
        return ctypes.c_void_p if annotation.is_linked else annotation.items
    if get_origin(annotation) is not Annotated:
        return _PLAIN.get(annotation) or getattr(annotation, "_layout_", annotation)
    kind, detail = get_args(annotation)
    if detail == LINK:
        return ctypes.c_void_p
    return storage_of(get_args(kind)[0]) * detail if isinstance(detail, int) else detail


class Link:
    """Follows an address field from Python, as compiled code does."""

    def __init__(self, field: Any, target: Any) -> None:
        self.field = field
        self.target = target
        self.offset = field.offset

    def __get__(self, owner: Any, owner_type: Any = None) -> Any:
        return self if owner is None else self.target.from_address(self.field.__get__(owner))

    def __set__(self, owner: Any, target: Any) -> None:
        self.field.__set__(owner, address_of(target))


class ArrayField:
    """Gives a `Numbers` field to Python, as compiled code sees it. A linked array must be kept alive."""

    def __init__(self, field: Any, numbers: Numbers) -> None:
        self.field = field
        self.numbers = numbers
        self.offset = field.offset

    def __get__(self, owner: Any, owner_type: Any = None) -> Any:
        if owner is None:
            return self
        numbers = self.numbers
        stored = self.field.__get__(owner)
        array = np.frombuffer(numbers.items.from_address(stored) if numbers.is_linked else stored, numbers.dtype)
        array.flags.writeable = not numbers.is_linked
        return array.reshape(numbers.shape)

    def __set__(self, owner: Any, array: np.ndarray) -> None:
        if self.numbers.is_linked:
            self.field.__set__(owner, array.ctypes.data)
        else:
            self.__get__(owner)[...] = array


def record(cls: type[R]) -> type[R]:
    """Lay out a class's annotated fields. Large ones begin and end on a cache line, to be copied quickly."""
    annotations = inspect.get_annotations(cls)
    fields: list[tuple[str, Any]] = []
    end = 0 if cls.__base__ is Record else size_of(cls.__base__)

    def pad(to: int) -> int:
        if end % to:
            fields.append((f"_padding_{end}", ctypes.c_uint8 * (-end % to)))
        return end + -end % to

    for name, kind in annotations.items():
        storage = storage_of(kind)
        end = pad(_CACHE_LINE if size_of(storage) >= _CACHE_LINE else ctypes.alignment(storage)) + size_of(storage)
        fields.append((name, storage))
    pad(_CACHE_LINE if end > _CACHE_LINE else 1)
    setattr(cls, "_fields_", fields)  # noqa: B010
    for name, kind in annotations.items():
        if get_args(kind)[1:] == (LINK,):
            setattr(cls, name, Link(getattr(cls, name), get_args(kind)[0]))
        elif isinstance(kind, Numbers):
            setattr(cls, name, ArrayField(getattr(cls, name), kind))
    return cls


def aligned(cls: type[R]) -> R:
    """A zeroed record that begins on a cache line."""
    memory = (ctypes.c_uint8 * (size_of(cls) + _CACHE_LINE))()
    return cls.from_buffer(memory, -address_of(memory) % _CACHE_LINE)  # type: ignore[attr-defined]


# To a type checker a record is no ctypes object.
address_of: Callable[[Any], int] = ctypes.addressof
size_of: Callable[[Any], int] = ctypes.sizeof


def bytes_of(value: Any, field: str | None = None) -> bytes:
    """The memory of a record, or of one of its fields."""
    if field is None:
        return bytes(value)
    place = getattr(type(value), field)
    return ctypes.string_at(address_of(value) + place.offset, place.size)


def column_of(records: Any, offset: int, kind: Any, *shape: int) -> np.ndarray:
    """The field at `offset` in each of an array of records, as a NumPy array that shares their memory."""
    strides = (size_of(records) // len(records), *np.empty(shape, kind).strides)
    return np.ndarray((len(records), *shape), kind, np.frombuffer(records, np.uint8), offset, strides)


def offset_of(cls: Any, field: str) -> int:
    return int(getattr(cls, field).offset)
