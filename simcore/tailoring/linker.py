"""Makes machine code of compiled modules again, joined into one and with some of their fields known.

It runs in a process of its own, and imports no numba, so that it starts at once.
"""

import hashlib
import pickle
import re
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm

from lfsim.simcore.files import write_atomically

ENTRY = "tailored"
# The bitcode of a module, and the name of the function that it is for.
Code = tuple[bytes, str]
Target = tuple[str, str, str]  # a triple, a processor and its features
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_FIELD = re.compile(r'^!(\d+) = !\{!"([\w.]+)", !\d+, i64 0\}$', re.MULTILINE)
_TAG = re.compile(r"^!(\d+) = !\{!(\d+), !\2, i64 0\}$", re.MULTILINE)
_LOAD = re.compile(r"= load (\w+), ptr [^,\n]+,.* !tbaa !(\d+)\b.*")
_CALL_BY_ADDRESS = re.compile(r"call i32 (%[\w.]+)\(")
_HOOK_ARGUMENTS = "ptr %result, ptr %error, ptr %first, ptr %second"


def _constant(name: str, data: bytes) -> str:
    spelt = "".join(f"\\{byte:02X}" for byte in data)
    return f'@"{name}" = linkonce_odr constant [{len(data)} x i8] c"{spelt}", align 64\n'


def _with_fields_known(text: str, fields: dict[str, bytes], links: dict[str, bytes]) -> str:
    """Read fields from constants. A load is told by its alias tag; one that has lost it reads the same from memory."""
    names = dict(_FIELD.findall(text))
    known = {tag: names[field] for tag, field in _TAG.findall(text) if names.get(field) in {*fields, *links}}
    text = _LOAD.sub(lambda load: f'= load {load[1]}, ptr @"{known[load[2]]}"' if load[2] in known else load[0], text)
    text += "".join(_constant(name, data) for name, data in fields.items())
    for name, data in links.items():
        text += _constant(f"{name}.target", data) + f'@"{name}" = linkonce_odr constant ptr @"{name}.target"\n'
    return text


def _with_hooks_inlined(text: str, hooks: list[str]) -> str:
    """Take an address of 1, 2, 3... for one of `hooks`, and put its code in place of the call."""
    text = _CALL_BY_ADDRESS.sub(r"call i32 @numbered_hook(ptr \1, ", text)
    cases = " ".join(f"i64 {number}, label %hook{number}" for number in range(2, len(hooks) + 1))
    lines = [
        *(f'declare i32 @"{name}"({_HOOK_ARGUMENTS})' for name in hooks),
        f"define internal i32 @numbered_hook(ptr %address, {_HOOK_ARGUMENTS}) alwaysinline {{",
        "%number = ptrtoint ptr %address to i64",
        f"switch i64 %number, label %hook1 [{cases}]",
    ]
    for number, name in enumerate(hooks, start=1):
        call = f'%status{number} = call i32 @"{name}"({_HOOK_ARGUMENTS}) alwaysinline'
        lines += [f"hook{number}:", call, f"ret i32 %status{number}"]
    return "\n".join([text, *lines, "}\n"])


def target_machine(triple: str, processor: str, features: str) -> Any:
    return llvm.Target.from_triple(triple).create_target_machine(processor, features, opt=3, jit=True)


def _link(
    main: Code,
    hooks: list[Code],
    fields: dict[str, bytes],
    links: dict[str, bytes],
    target: Target,
    options: dict[str, str],
) -> bytes:
    """`fields` gives the bytes of each known field, and `links` those of the record that a field links to."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    for option, value in options.items():
        llvm.set_option("", f"-{option}={value}")
    first, *others = (_with_fields_known(str(llvm.parse_bitcode(code)), fields, links) for code, _ in (main, *hooks))
    module = llvm.parse_assembly(_with_hooks_inlined(first, [name for _, name in hooks]))
    for text in others:
        module.link_in(llvm.parse_assembly(text))
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.linkage != llvm.Linkage.appending:
            value.linkage = "internal"
    entry = module.get_function(main[1])
    entry.name = ENTRY
    entry.linkage = "external"
    module.verify()
    machine = target_machine(*target)
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization = tuning.slp_vectorization = False
    builder = llvm.create_pass_builder(machine, tuning)
    builder.getModulePassManager().run(module, builder)
    return bytes(machine.emit_object(module))


def write_loop(job: str, path: str) -> None:
    """Store an object file after its checksum. The file `job` holds the pickled arguments of `_link`."""
    object_file = _link(*pickle.loads(Path(job).read_bytes()))
    write_atomically(Path(path), hashlib.sha256(object_file).digest() + object_file)


def read_loop(path: Path) -> bytes | None:
    stored = path.read_bytes()
    checksum, object_file = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return object_file if hashlib.sha256(object_file).digest() == checksum else None
