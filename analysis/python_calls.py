"""What Python callers get in place of a terminal: messages that name arguments, and news in a notebook.

Every message in lfsim is written once, with the command line's flags. It is reworded here, as it leaves the library.
"""

import inspect
import logging
import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar, get_args

from lfsim.analysis.arguments import Arguments, list_of
from lfsim.analysis.runs.progress import in_notebook
from lfsim.simcore.errors import InputError, StrategyError
from lfsim.simcore.messages import suggestion

P = ParamSpec("P")
T = TypeVar("T")
A = TypeVar("A", bound=Arguments)
_SWITCHES = {"resume", "summary_only"}  # and each public function's own
_RENAMED = {"set": "settings", "from": "from_"}
_FLAG = r"(?<![\w/\\'\"-])--([a-z]+(?:-[a-z]+)*)\b"
_MENTION = re.compile(rf"`(lfsim|dask|pip) ([a-z]+)([^`]*)`|`?{_FLAG}(?: ([\w.-]+=\S*\w))?`?")
_SHELL_ONLY = ("strategies", "components", "bench", "play")
_log = logging.getLogger("lfsim")


def _keyword(flag: str) -> str:
    return _RENAMED.get(flag, flag.replace("-", "_"))


def _argument(flag: str, value: str) -> str:
    name, (key, equals, values) = _keyword(flag), value.partition("=")
    if not value:
        return f"{name}=True" if name in _SWITCHES else name
    return f"{name}={ {key: values}!r}" if equals else f"{name}={value if value.isdigit() else repr(value)}"


def _reworded(mention: re.Match[str]) -> str:
    program, command, rest, flag, value = mention.groups("")
    if flag:
        return f"`{_argument(flag, value)}`"
    if program != "lfsim" or command in _SHELL_ONLY:
        return mention[0]
    first, *flagged = re.split(_FLAG, rest)
    keywords = (_argument(flag, value.strip()) for flag, value in zip(flagged[::2], flagged[1::2], strict=True))
    return f"`lfsim.{command}({', '.join([*map(repr, first.split()), *keywords])})`"


def in_pythons_words(text: str) -> str:
    """A message with arguments for its flags, and calls for its commands."""
    return _MENTION.sub(_reworded, text)


def _source_of(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_source_of, value))}]"
    if isinstance(value, os.PathLike):
        return repr(os.fspath(value))
    return value.__name__ if isinstance(value, type) else repr(value)


def call_text(name: str, signature: inspect.Signature, arguments: Mapping[str, Any]) -> str:
    """A call as it would be typed."""
    words, is_in_order = [], True
    for key, parameter in signature.parameters.items():
        is_in_order = is_in_order and key in arguments and parameter.kind is not parameter.KEYWORD_ONLY
        if key in arguments:
            words.append(("" if is_in_order else f"{key}=") + _source_of(arguments[key]))
    return f"lfsim.{name}({', '.join(words)})"


def _reword(record: logging.LogRecord) -> bool:
    record.msg, record.args = in_pythons_words(record.getMessage()), ()
    return True


@contextmanager
def _telling() -> Iterator[None]:
    """A notebook shows what is being compiled and played, unless its owner has set up logging."""
    handler, is_shown = logging.StreamHandler(sys.stdout), in_notebook() and not _log.hasHandlers() and not _log.level
    # A filter of its own, which a call within this one does not remove.
    _log.addFilter(reword := partial(_reword))
    if is_shown:
        _log.addHandler(handler)
        _log.setLevel(logging.INFO)
    try:
        yield
    finally:
        _log.removeFilter(reword)
        if is_shown:
            _log.removeHandler(handler)
            _log.setLevel(logging.NOTSET)


def for_python(function: Callable[P, T]) -> Callable[P, T]:
    """Mark a public function. The command line calls its `__wrapped__`, and so keeps the flags."""
    _SWITCHES.update(name for name, one in inspect.signature(function).parameters.items() if type(one.default) is bool)

    @wraps(function)
    def public(*arguments: P.args, **keywords: P.kwargs) -> T:
        try:
            with _telling():
                return function(*arguments, **keywords)
        except (InputError, StrategyError, KeyboardInterrupt) as error:
            error.args = tuple(in_pythons_words(told) if isinstance(told, str) else told for told in error.args)
            # The message says it all, and lfsim's own frames would bury it.
            raise error.with_traceback(None) from None

    return public


def _signature_of(definition: Callable[..., Any], result: Any) -> inspect.Signature:
    """As `help` shows it: with the types of the arguments, but not their options."""
    parameters = inspect.signature(definition).parameters.values()
    plain = [parameter.replace(annotation=get_args(parameter.annotation)[0]) for parameter in parameters]
    return inspect.Signature(plain, return_annotation=result)


def _given(kind: type[Arguments], arguments: tuple[Any, ...], keywords: dict[str, Any]) -> dict[str, Any]:
    """The arguments that a call names. None stands for an argument's default."""
    signature = inspect.signature(kind)
    for name in keywords.keys() - signature.parameters.keys():
        raise TypeError(f"{kind.command}() has no argument '{name}'. {suggestion(name, signature.parameters)}")
    if len(arguments) > 1 and next(iter(signature.parameters)) == "strategies":
        arguments = (arguments,)
    given = signature.bind(*arguments, **keywords).arguments.items()
    # A generator can be read only once.
    return {
        name: list_of(value) if isinstance(value, Iterator) else value for name, value in given if value is not None
    }


def public_function(kind: type[Arguments], body: Callable[[dict[str, Any]], T], doc: str | None) -> Callable[..., T]:
    """A command's function, which takes the fields of `kind` and hands `body` those that a call names."""

    def function(*arguments: Any, **keywords: Any) -> T:
        return body(_given(kind, arguments, keywords))

    function.__name__ = function.__qualname__ = kind.command
    function.__module__ = "lfsim"
    function.__doc__ = doc
    vars(function)["__signature__"] = _signature_of(kind, body.__annotations__["return"])
    return for_python(function)


def taking(definition: Callable[P, A]) -> Callable[[Callable[[A], T]], Callable[P, T]]:
    """Turn a function of a command's arguments into the public one, whose keywords are their fields."""
    kind: Any = definition

    def decorate(function: Callable[[A], T]) -> Callable[P, T]:
        return public_function(kind, wraps(function)(lambda given: function(kind(**given))), function.__doc__)

    return decorate
