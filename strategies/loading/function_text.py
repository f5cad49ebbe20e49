"""A function's code as text that can be stored, and that text as code again."""

import __future__

import ast
import base64
import dis
import linecache
import marshal
import sys
from collections.abc import Iterator, Mapping
from functools import lru_cache
from types import CodeType
from typing import Any

from lfsim.simcore.errors import InputError

_PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag
# These depend on what surrounds a function in its file, and not on what it does.
_INCIDENTAL = ("PUSH_NULL", "EXTENDED_ARG", "NOP")

# The strategy files that were run, by name. A stored one has no file.
texts_run: dict[str, str] = {}


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of the functions and comprehensions inside it."""
    yield code
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from codes_in(inner)


def _steps(code: CodeType) -> list[tuple[str, Any]]:
    return [
        (step.opname.replace("LOAD_METHOD", "LOAD_ATTR"), step.argval if _is_telling(step) else None)
        for inner in codes_in(code)
        for step in dis.get_instructions(inner)
        if step.opname not in _INCIDENTAL
    ]


def _is_telling(step: dis.Instruction) -> bool:
    return step.opcode not in dis.hasjrel and not isinstance(step.argval, CodeType)


def _texts_of(file: str) -> Iterator[str]:
    """What the file of this name may have held when it was run."""
    yield texts_run.get(file, "")
    if file == "<string>" and "-c" in sys.orig_argv[:-1]:
        yield sys.orig_argv[sys.orig_argv.index("-c") + 1]
    linecache.checkcache(file)
    yield "".join(linecache.getlines(file))


@lru_cache(maxsize=16)
def _definitions(text: str) -> list[ast.FunctionDef | ast.Lambda]:
    try:
        return [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.FunctionDef | ast.Lambda)]
    except (SyntaxError, ValueError):
        return []


def _moved(code: CodeType, file: str, lines: int) -> CodeType:
    constants = tuple(_moved(item, file, lines) if isinstance(item, CodeType) else item for item in code.co_consts)
    return code.replace(co_filename=file, co_firstlineno=code.co_firstlineno + lines, co_consts=constants)


def text_of(code: CodeType) -> tuple[dict[str, Any], int]:
    """What `code_from` takes, and the line it begins on. Bytecode stands in for a source that is gone or edited."""
    is_lazy = bool(code.co_flags & _LAZY_ANNOTATIONS)
    candidates = ((whole, node) for whole in _texts_of(code.co_filename) for node in _definitions(whole))
    for whole, node in candidates:
        if code.co_firstlineno in [part.lineno for part in (node, *getattr(node, "decorator_list", ()))]:
            source = ast.get_source_segment(whole, node, padded=isinstance(node, ast.FunctionDef))
            text = {"source": source, "lazy_annotations": is_lazy, "free": list(code.co_freevars)}
            if _steps(code_from(text, code.co_filename, node.lineno)) == _steps(code):
                return text, node.lineno
    bytecode = marshal.dumps(_moved(code, "", 1 - code.co_firstlineno), 2)
    return {"bytecode": base64.b64encode(bytecode).decode(), "python": _PYTHON}, code.co_firstlineno


def _name_super(tree: ast.AST, mind: str, prefix: str) -> None:
    """`super().draw` becomes `self.PREFIXdraw`."""
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(value=ast.Call(func=ast.Name(id="super"))):
                node.value = ast.copy_location(ast.Name(mind, ast.Load()), node.value)
                node.attr = prefix + node.attr


def _with_super_named(code: CodeType, prefix: str) -> CodeType:
    """The same change in bytecode. Only Python 3.11's has room for it."""
    steps = list(dis.get_instructions(code))
    names = list(code.co_names)
    bytecode = bytearray(code.co_code)
    load_self = "LOAD_DEREF" if code.co_varnames[:1] and code.co_varnames[0] in code.co_cellvars else "LOAD_FAST"
    for start, _, call, member in zip(steps, steps[1:], steps[2:], steps[3:], strict=False):
        is_super = (start.opname, start.argval, call.opname, call.arg) == ("LOAD_GLOBAL", "super", "CALL", 0)
        if is_super and member.opname in ("LOAD_METHOD", "LOAD_ATTR") and len(names) < 128:
            nothing = [dis.opmap["NOP"], 0] * ((member.offset - start.offset) // 2 - 1)
            bytecode[start.offset : member.offset] = [*nothing, dis.opmap[load_self], 0]
            bytecode[member.offset + 1] = len(names)
            names.append(prefix + member.argval)
    return code.replace(co_code=bytes(bytecode), co_names=tuple(names))


def _definition(source: str, super_prefix: str) -> tuple[ast.stmt, int]:
    """A function's tree, and the line on which it begins there."""
    if source.startswith("lambda"):
        return ast.parse(f"({source})").body[0], 1
    tree: Any = ast.parse(f"if 1:\n{source}" if source[0].isspace() else source).body[0]
    tree = tree.body[0] if isinstance(tree, ast.If) else tree
    if super_prefix and (arguments := tree.args.posonlyargs + tree.args.args):
        _name_super(tree, arguments[0].arg, super_prefix)
    return tree, tree.lineno


def code_from(text: Mapping[str, Any], file: str, line: int, super_prefix: str = "") -> CodeType:
    """The code, as if written at this place. Nothing is run."""
    if "bytecode" in text:
        if text["python"] != _PYTHON:
            raise InputError(f"This strategy was stored without its source, so it needs Python {text['python']}.")
        code = _moved(marshal.loads(base64.b64decode(text["bytecode"])), file, line - 1)
        return _with_super_named(code, super_prefix) if super_prefix else code
    definition, first = _definition(text["source"], super_prefix)
    # Inside a function whose arguments they are, the names that it took from around it are free again.
    around: Any = ast.parse(f"def around({', '.join(text['free'])}): pass")
    around.body[0].body = [definition]
    if isinstance(definition, ast.FunctionDef) and definition.name not in text["free"]:
        around.body[0].body.insert(0, ast.copy_location(ast.Global([definition.name]), definition))
    code = compile(around, file, "exec", _LAZY_ANNOTATIONS if text["lazy_annotations"] else 0, dont_inherit=True)
    for _ in range(2):
        code = [inner for inner in code.co_consts if isinstance(inner, CodeType)][-1]
    return _moved(code, file, line - first)
