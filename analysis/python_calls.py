"""What Python callers get in place of a terminal: functions, messages that name keywords, and news in a notebook."""

import inspect
import logging
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar, get_args

from lfsim.analysis.arguments import Arguments, list_of
from lfsim.analysis.commands import FUNCTIONS
from lfsim.analysis.runs.progress import in_notebook
from lfsim.simcore.errors import ReadableError
from lfsim.simcore.messages import Argument, Call, Message, suggestion, worded

P = ParamSpec("P")
T = TypeVar("T")
A = TypeVar("A", bound=Arguments)
_log = logging.getLogger("lfsim")


def _source_of(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_source_of, value))}]"
    if isinstance(value, os.PathLike):
        return repr(os.fspath(value))
    return getattr(value, "__name__", type(value).__name__) if callable(value) else repr(value)


def _call_text(call: Call) -> str:
    keywords = (f"{name}={_source_of(value)}" for name, value in call.keywords.items())
    return f"lfsim.{call.command}({', '.join([*map(_source_of, call.positional), *keywords])})"


def pythons_word(part: object) -> str:
    if isinstance(part, Argument):
        return f"`{part.name}`" if part.value is None else f"`{part.name}={_source_of(part.value)}`"
    if isinstance(part, Call) and part.command in FUNCTIONS:
        return f"`{_call_text(part)}`"
    return str(part)


def in_pythons_words(text: str) -> str:
    """A message with keywords for its flags, and calls for its commands."""
    return worded(text, pythons_word)


class Caller:
    """Whoever asks for an experiment: Python code, or else the command line's subclass."""

    way_to_go_on = ""  # told once the run has begun

    def spell(self, kind: type[Arguments], arguments: Mapping[str, Any]) -> str:
        """A request as this caller would write it."""
        bound = inspect.signature(kind).bind(**arguments)
        return _call_text(Call(kind.command, bound.args, bound.kwargs))


def _reword(record: logging.LogRecord) -> bool:
    record.msg = in_pythons_words(record.msg)
    record.args = tuple(in_pythons_words(arg) if isinstance(arg, Message) else arg for arg in record.args or ())
    return True


@contextmanager
def _logging_for_python() -> Iterator[None]:
    """A notebook shows what is being compiled and played, unless its owner has set up logging."""
    handler = logging.StreamHandler(sys.stdout)
    is_shown = in_notebook() and not _log.hasHandlers() and not _log.level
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

    @wraps(function)
    def public(*arguments: P.args, **keywords: P.kwargs) -> T:
        try:
            with _logging_for_python():
                return function(*arguments, **keywords)
        except (ReadableError, KeyboardInterrupt) as error:
            error.args = tuple(in_pythons_words(told) if isinstance(told, str) else told for told in error.args)
            # The message says it all, and lfsim's own frames would bury it.
            raise error.with_traceback(None) from None

    return public


def _given(kind: type[Arguments], arguments: tuple[Any, ...], keywords: dict[str, Any]) -> dict[str, Any]:
    """The arguments that a call names. None stands for an argument's default."""
    signature = inspect.signature(kind)
    for name in keywords.keys() - signature.parameters.keys():
        raise TypeError(f"{kind.command}() has no argument '{name}'. {suggestion(name, signature.parameters)}")
    _, spec = get_args(next(iter(signature.parameters.values())).annotation)
    if spec.many and len(arguments) > 1:
        arguments = ([item for argument in arguments for item in list_of(argument)],)
    given = signature.bind(*arguments, **keywords).arguments.items()
    # A generator can be read only once.
    return {
        name: list_of(value) if isinstance(value, Iterator) else value
        for name, value in given
        if value is not None or signature.parameters[name].default is inspect.Parameter.empty
    }


def public_function(kind: type[Arguments], body: Callable[[dict[str, Any]], T], doc: str | None) -> Callable[..., T]:
    """A command's function, which takes the fields of `kind` and hands `body` those that a call names."""

    def function(*arguments: Any, **keywords: Any) -> T:
        return body(_given(kind, arguments, keywords))

    function.__name__ = function.__qualname__ = kind.command
    function.__module__ = "lfsim"
    # `help` shows each argument's type in the signature, and its meaning below.
    parameters = inspect.signature(kind).parameters
    types = [parameter.replace(annotation=get_args(parameter.annotation)[0]) for parameter in parameters.values()]
    vars(function)["__signature__"] = inspect.Signature(types, return_annotation=body.__annotations__["return"])
    meanings = {name: get_args(parameter.annotation)[1].help for name, parameter in parameters.items()}
    lines = [inspect.cleandoc(doc or ""), "", *(f"{name}: {meaning}" for name, meaning in meanings.items() if meaning)]
    function.__doc__ = "\n".join(lines).format_map({name: f"`{name}`" for name in parameters})
    return for_python(function)


def taking(definition: Callable[P, A]) -> Callable[[Callable[[A], T]], Callable[P, T]]:
    """Turn a function of a command's arguments into the public one, whose keywords are their fields."""
    kind: Any = definition

    def decorate(function: Callable[[A], T]) -> Callable[P, T]:
        return public_function(kind, wraps(function)(lambda given: function(kind(**given))), function.__doc__)

    return decorate
