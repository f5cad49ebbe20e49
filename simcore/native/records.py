"""Flat records that Python and compiled code share.

A record is declared like a dataclass and laid out as a C struct of small integers and fixed arrays.
Compiled code holds only its address, so passing one costs no reference counting.
"""

import ctypes
import inspect
from typing import TYPE_CHECKING, Annotated, Any, TypeVar, get_args, get_origin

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
_PLAIN = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}


def storage_of(annotation: Any) -> Any:
    """The ctypes type that stores a field. `Annotated[list[T], n]` is an array of n."""
    if get_origin(annotation) is not Annotated:
        return _PLAIN.get(annotation) or getattr(annotation, "_layout_", annotation)
    kind, detail = get_args(annotation)
    if detail == LINK:
        return ctypes.c_void_p
    return storage_of(get_args(kind)[0]) * detail if isinstance(detail, int) else detail


class Link:
    """Follows an address field from Python, as compiled code does."""

    def __init__(self, field: Any, target: Any) -> None:
        self.field, self.target, self.offset = field, target, field.offset

    def __get__(self, owner: Any, owner_type: Any = None) -> Any:
        return self if owner is None else self.target.from_address(self.field.__get__(owner))

    def __set__(self, owner: Any, target: Any) -> None:
        self.field.__set__(owner, address_of(target))


def record(cls: type[R]) -> type[R]:
    """Lay out a class's annotated fields."""
    annotations = inspect.get_annotations(cls)
    setattr(cls, "_fields_", [(name, storage_of(kind)) for name, kind in annotations.items()])  # noqa: B010
    for name, kind in annotations.items():
        if get_args(kind)[1:] == (LINK,):
            setattr(cls, name, Link(getattr(cls, name), get_args(kind)[0]))
    return cls


def address_of(value: Any) -> int:
    return ctypes.addressof(value)


def size_of(value: Any) -> int:
    return ctypes.sizeof(value)


def offset_of(cls: Any, field: str) -> int:
    return int(getattr(cls, field).offset)
