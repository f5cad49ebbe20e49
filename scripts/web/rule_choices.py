"""The rules that a request chooses: a preset or a rules file, sheets, and single settings."""

from pathlib import Path

from lfsim.scripts.web.fields import Fields
from lfsim.scripts.web.folder import Folder
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import read_toml
from lfsim.simcore.messages import Value
from lfsim.simcore.rulebook.components import KINDS
from lfsim.simcore.rulebook.options import PRESETS
from lfsim.simcore.rulebook.rule_files import load_rules
from lfsim.simcore.rulebook.rules import Rules

SHEET_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")


def _file(folder: Folder, named: str, suffixes: tuple[str, ...], start: Path | None = None) -> Path:
    """An error quotes from the file, so one of another kind, such as a game in play, is not even opened."""
    path = folder.file(named, start)
    if path.suffix.lower() not in suffixes:
        raise InputError(
            Value(named), f" is not the right kind of file. Choose one that ends in {', '.join(suffixes)}."
        )
    return path


def rules_file(folder: Folder, named: str) -> Path:
    """The sheets that it names must be in the folder too."""
    path = _file(folder, named, (".toml",))
    document = read_toml(path)
    for kind in KINDS:
        if isinstance(sheet := document.get(f"{kind}_file"), str) and sheet:
            _file(folder, sheet, SHEET_SUFFIXES, path.parent)
    return path


def chosen_rules(folder: Folder, request: Fields) -> Rules:
    choice = Fields(request.get("rules", dict, {}))
    named = choice.get("file", str, "")
    sheets = {kind: _file(folder, choice.get(kind, str), SHEET_SUFFIXES) for kind in KINDS if choice.get(kind, str, "")}
    file = rules_file(folder, named) if named and named not in PRESETS else None
    settings = PRESETS.get(named, {}) | choice.get("settings", dict, {})
    return load_rules(file, settings, sheets.get("animals"), sheets.get("trees"))
