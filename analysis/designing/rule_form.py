"""The rule options as the fields of a form."""

from typing import Any

from lfsim.simcore.rulebook.options import OPTIONS
from lfsim.simcore.rulebook.rules import Rules, setting_text, standard_rules

_TITLES = {
    "goal_trees": "Trees goal",
    "goal_fire": "Fire goal",
    "goal_flowers": "Flowers goal",
    "round_cap": "Most rounds",
    "fragment_chain": "Fragments in a row",
    "varans_per": "One varan per",
    "actions": "Ordinary actions",
    "laps": "Whole laps",
    "ability": "Every spirit's ability",
    **{f"start_rocks_{players}p": f"Starting rocks for {players}" for players in (2, 3, 4)},
}


def _field(key: str, rules: Rules) -> dict[str, Any]:
    option = OPTIONS[key]
    bounds = dict(getattr(option.parse, "keywords", {}))  # `low` and `high`, or `choices`
    values = {"value": getattr(rules, key), "standard": getattr(standard_rules(), key)}
    if bounds:
        kind = "choice" if "choices" in bounds else "number"
    elif isinstance(values["value"], bool):
        kind = "switch"
    else:
        kind = "text"
        values = {name: setting_text(key, value).partition("=")[2] for name, value in values.items()}
    title = _TITLES.get(key, key.replace("_", " ").capitalize())
    return {"key": key, "title": title, "text": f"{option.meaning}.", "kind": kind} | values | bounds


def rule_form(rules: Rules) -> list[dict[str, Any]]:
    """Each field's value can be given back as the setting of its key."""
    return [_field(key, rules) for key in OPTIONS]
