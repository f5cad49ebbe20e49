"""What a request gives, checked for its type."""

import json
from typing import Any, TypeVar

from lfsim.analysis.arguments import whole
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import check_depth
from lfsim.simcore.messages import Value
from lfsim.simcore.records.reading import check_texts

T = TypeVar("T")
_KINDS = {str: "a text", dict: "an object", list: "a list", bool: "true or false"}


class Fields:
    """A field that is left out or null takes its default. Without one it is needed."""

    def __init__(self, given: dict[str, Any]) -> None:
        self.given = given

    @staticmethod
    def parsed(body: bytes) -> "Fields":
        try:
            given = json.loads(body or b"{}")
            check_depth(given, "The request")
            check_texts(given)
            json.dumps(given, ensure_ascii=False).encode()  # half a surrogate pair could not be saved
        except (ValueError, RecursionError) as error:
            raise InputError(f"The request cannot be read: {str(error).rstrip('.')}.") from None
        if not isinstance(given, dict):
            raise InputError("The request must be a JSON object.")
        return Fields(given)

    def has(self, key: str) -> bool:
        return self.given.get(key) is not None

    def get(self, key: str, kind: type[T], default: T | None = None) -> T:
        value = self.given[key] if self.has(key) else default
        if not isinstance(value, kind):
            raise InputError(f'"{key}" must be {_KINDS[kind]}, not ', Value(value), ".")
        return value

    def number(self, key: str, low: int, high: int, default: int | None = None) -> int:
        return whole(f'"{key}"', self.given[key] if self.has(key) else default, low, high)

    def list_of(self, key: str, kind: type[T], default: list[T] | None = None) -> list[T]:
        items = self.get(key, list, default)
        if any(type(item) is not kind for item in items):
            raise InputError(f'"{key}" cannot hold ', Value(items), ".")
        return items
