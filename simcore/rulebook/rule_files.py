"""Rules files, and putting together the rules that a command names."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from lfsim.simcore.errors import InputError
from lfsim.simcore.files import BACKSLASH_HINT, fold_key, read_text, read_toml
from lfsim.simcore.messages import Argument, Value, listed
from lfsim.simcore.rulebook.board import NO_BONUS_NAME, STANDARD_FOREST
from lfsim.simcore.rulebook.components import KINDS
from lfsim.simcore.rulebook.options import OPTIONS, PRESETS
from lfsim.simcore.rulebook.rules import Rules, changes_text, standard_rules
from lfsim.simcore.rulebook.sheets import components_csv, read_components
from lfsim.simcore.rulebook.tags import UnknownTag

File = str | PathLike[str] | None


def parse_settings(texts: Iterable[str]) -> dict[str, str]:
    """`KEY=VALUE` texts as a mapping."""
    settings: dict[str, str] = {}
    for text in texts:
        key, equals, value = (part.strip() for part in text.partition("="))
        if not equals or not key:
            raise InputError(Value(text), " is not a setting. Write KEY=VALUE, such as goal_fire=13.")
        if fold_key(key) in map(fold_key, settings):
            raise InputError(f"{key} is set twice. Keep one.")
        settings[key] = value.strip("\"'")
    return settings


def _place_of(key: str, path: Path, encoding: str | None) -> str:
    for number, line in enumerate(read_text(path, encoding).split("\n"), start=1):
        written = fold_key(re.split(r"[=\]]", line)[0].strip(' \t["'))
        if key in (written, written.partition(".")[0]):
            return f"{path}, line {number}"
    return str(path)


def _beside(file: Path, named: object) -> Path:
    """The sheet that a rules file names."""
    if not isinstance(named, str):
        raise InputError('Give the name of one file, in "quotes".')
    if re.search("[\x00-\x1f]", named):
        raise InputError(f"{named[:200]!r} holds a control character. {BACKSLASH_HINT}")
    return file.parent / named.replace("\\", "/")


def _document_of(path: Path, encoding: str | None) -> dict[str, Any]:
    """A rules file's settings or, where no such file exists, a preset's."""
    name = fold_key(str(path))
    if name in PRESETS and not path.is_file():
        return dict(PRESETS[name])
    if re.fullmatch("[a-z_]{1,60}", name) and not path.exists():
        raise InputError(f"There is no rules file or preset '{path}'. Name a file, or {' or '.join(PRESETS)}.")
    return read_toml(path, encoding)


def _key_at_fault(rules: Rules, document: Mapping[str, Any], error: InputError) -> str:
    """The last of the fewest leading keys that give an error."""
    keys = list(document)
    for count, key in enumerate(keys, start=1):
        try:
            rules.changed_in_part({leading: document[leading] for leading in keys[:count]})
        except InputError as early:
            if str(early) == str(error):
                return key
    return keys[-1]


def _name_of(file: Path) -> str:
    """What a variant is called after. The files that `components` writes are told apart only by their folder."""
    if not file.is_file():
        return f"the {fold_key(file.name)} preset"
    return (file.stem.lower() in ("rules", *KINDS) and file.parent.name.strip(".")) or file.name


def _named(rules: Rules, files: Iterable[File], from_files: Rules) -> Rules:
    """Called after the files that it came from, with any single settings beside them."""
    if standard_rules() in (rules, from_files):
        return rules
    name = listed(dict.fromkeys(_name_of(Path(file)) for file in files if file))
    further = changes_text(rules.changes(from_files))
    return replace(rules, name=f"{name} with {further}" if further else name)


def load_rules(
    file: File = None,
    settings: Mapping[str, Any] | None = None,
    animals: File = None,
    trees: File = None,
    encoding: str | None = None,
) -> Rules:
    """The standard game, changed by component sheets, then by a rules file or preset, then by single settings."""
    path = Path(file or "")
    document = _document_of(path, encoding) if file else {}

    @contextmanager
    def blaming(key: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"{_place_of(key, path, encoding)}: ", error) from None

    components: dict[str, Any] = {}
    for kind, given in (("animals", animals), ("trees", trees)):
        named = document.pop(f"{kind}_file", None)
        if given:
            components[kind] = read_components(kind, Path(given), encoding)
        elif named:
            with blaming(f"{kind}_file"):
                components[kind] = read_components(kind, _beside(path, named), encoding)
    rules = replace(standard_rules(), **components)
    try:
        # All at once, since one key may make way for another, as when two seats swap their rocks.
        rules = rules.changed_in_part(document)
    except InputError as error:
        with blaming(_key_at_fault(rules, document, error)):
            raise
    try:
        return _named(rules.changed(settings or {}), (file, animals, trees), rules)
    except UnknownTag as error:
        is_set = fold_key(error.key) in map(fold_key, settings or {})
        if not error.key or is_set or not document:
            raise
        with blaming(fold_key(error.key)):
            raise


def _toml_line(key: str, value: Any) -> str:
    # A dotted key is quoted, so that it may stand beside its plain key.
    name = key if key.isascii() and key.isidentifier() else json.dumps(key, ensure_ascii=False)
    if key in KINDS:
        rows = (", ".join(_toml_line(*cell) for cell in row.items()) for row in value)
        return f"{name} = [\n" + "".join(f"  {{ {row} }},\n" for row in rows) + "]"
    return f"{name} = {json.dumps(value, ensure_ascii=False)}"


def settings_toml(settings: Mapping[str, Any]) -> list[str]:
    """Settings as the lines of a rules file. A whole sheet is a list of rows."""
    return [_toml_line(key, value) for key, value in settings.items()]


def editable_files(rules: Rules) -> dict[str, bytes | str]:
    """The two component sheets and a commented rules file, by file name."""
    lines = [f"# Rules for lfsim. Use with {Argument('rules')}; any line may be left out.", "format = 1", ""]
    for key, option in OPTIONS.items():
        lines += [f"# {option.meaning}", f"{key} = {json.dumps(getattr(rules, key))}", ""]
    usual = STANDARD_FOREST.settings()
    forest = {key: value for key, value in rules.forest.settings().items() if {value, usual[key]} - {0, NO_BONUS_NAME}}
    lines += [
        "# What a filled column or row yields, and the bonus action for planting on a cell (or none)",
        *settings_toml(forest),
        "",
        "# Any key for one table size. For one seat: start_rocks_3p, start_fragments, victory_tiles, a goal,",
        "# bust_limit and ability",
        "# goal_fire_2p = 14",
        '# "start_fragments.3" = 1',
        '# "ability.2" = "fireproof"',
        *settings_toml(dict(rules.exceptions)),
        "",
        f"# Component tables, beside this file. {Argument('animals')} and {Argument('trees')} take their place.",
        '# animals_file = "animals.csv"',
        '# trees_file = "trees.csv"',
        "",
        "# Single values of components. The varans' number is the copies of their card.",
        "# varan_stock = 23",
        "# animals.wolf.cost = 4",
        "# trees.9-flower.flower = 3",
        "",
    ]
    sheets = {f"{kind}.csv": components_csv(kind, getattr(rules, kind)) for kind in KINDS}
    return {**sheets, "rules.toml": "\n".join(lines)}
