"""Abilities as designers type them, in sheets, rules files and settings."""

import csv
import re
import shutil
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given

from lfsim.simcore.errors import InputError
from lfsim.simcore.rulebook.abilities import parse_ability, parse_tags
from lfsim.simcore.rulebook.rule_files import editable_files, load_rules, settings_toml
from lfsim.simcore.rulebook.rules import standard_rules
from tests.playing import ROOT
from tests.random_abilities import ability_settings

EXPANSION = ROOT / "examples" / "expansion"
TREES = "name,cost,sun,water,plant,wind,flower,stock_2p,stock_3p,stock_4p"


def trees_with(columns, *cells):
    rows = [f"tree-{at},3,0,0,0,0,0,2,2,2,{cell}".rstrip(",") for at, cell in enumerate(cells)]
    Path("trees.csv").write_text("\n".join([f"{TREES},{columns}", *rows]), encoding="utf-8")
    return "trees.csv"


@pytest.mark.parametrize(
    "typed, read",
    [
        ("1 water per bird", "+1 water per bird"),
        ("  +  1   WATER  Per  Bird ;", "+1 water per bird"),
        ("'+1water", "+1 water"),
        ("=+1 water", "+1 water"),
        ("−1\xa0sun", "-1 sun"),
        ("- 1 sun\nBonus Move", "-1 sun; bonus move"),
        ("+2 flowers per tree", "+2 flower per trees"),
        ("2 Fragments if behind>=3", "+2 fragment if behind >= 3"),
        ("+1 action if night-owl ≤ 4", "+1 action if night-owl <= 4"),
        ("fireproof if round > = 2", "fireproof if round >= 2"),
        ("bonus plant + 2", "bonus plant+2"),
        ("bonus plant 2 per varan", "bonus plant+2 per varans"),
        (["Repeat ANY", "fireproof"], "repeat any; fireproof"),
        ("None", ""),
        ("N/A", ""),
        ("+1 water per bird. Fireproof if round => 3.", "+1 water per bird; fireproof if round >= 3"),
        ("’-1 sun if fire =< 2", "-1 sun if fire <= 2"),
    ],
)
def test_letter_case_and_spacing_do_not_matter(typed, read):
    assert parse_ability(typed) == parse_ability(read) == read


@pytest.mark.parametrize(
    "typed, told",
    [
        ("+1 watr", "'watr' cannot stand there. After a number comes sun, .* or action. Did you mean 'water'"),
        ("fireprof", "'fireprof' .* repeat, fireproof or bonus. Did you mean 'fireproof'"),
        ("repeat steal", "'steal' .* attract, extinguish, plant, move, fragment or any"),
        ("bonus any", "'any' .* attract, extinguish, plant, move or fragment"),
        ("bonus", "a word is missing"),
        ("repeat plant per bird", "'per' .* only after a number"),
        ("+1 sun per", "missing .* a tag, or cards, solitary"),
        ("+1 sun if bird > 3", "'>' .* >= or <=, for at least or at most.$"),
        ("+1 sun if round >= 3, +1 water", "',' .* Put ; between"),
        ("+1 sun if bird >= many", "'many' .* a number from 0"),
        ("+1 sun if cards >= 1 if fire >= 1", "'if' .* one 'if'"),
        ("+1 sun, +1 water", "',' .* Put ; between"),
        ("-1 action", "-1 is out of range. Give a number from 0 to 50"),
        ("+51 sun", "from -50 to 50"),
        ("+1.5 sun", "not a whole number"),
        ("fireproof;" * 9, "at most 8"),
        pytest.param("+1 sun " * 10**6, "1,000 characters", id="huge"),
    ],
)
def test_a_fault_names_the_file_row_and_word_and_what_is_allowed(typed, told):
    with pytest.raises(InputError, match=f"^ability.2: .*{told}"):
        load_rules(settings={"ability.2": typed})
    if len(typed) < 100:
        with pytest.raises(InputError, match=f"^trees.csv, row 3, column 'ability': .*{told}"):
            load_rules(trees=trees_with("ability", "fireproof", f'"{typed}"'))


def test_a_line_break_pasted_into_excel_ends_a_clause():
    book = openpyxl.Workbook()
    book.active.append([*TREES.split(","), "ability"])
    book.active.append(["oak", 3, 0, 0, 0, 0, 0, 2, 2, 2, "1 sun_x000D_\nfireproof"])
    book.save("trees.xlsx")
    assert load_rules(trees="trees.xlsx").trees[0].ability == "+1 sun; fireproof"


@pytest.mark.parametrize("sign", "−≥≤–")
def test_one_sign_beyond_ascii_in_a_whole_sheet_is_read_as_utf_8(sign):
    ability = f"1 sun if round {sign} 2" if sign in "≥≤" else f"{sign}1 sun"
    text = (EXPANSION / "animals.csv").read_text("utf-8").replace("fireproof", ability)
    Path("animals.csv").write_text(text, "utf-8")
    assert load_rules(animals="animals.csv").value_of("animals.newt.ability") == parse_ability(ability)


def test_tags():
    assert parse_tags(" Bird ;NIGHT-owl, bird,") == "bird, night-owl"
    assert {parse_tags(typed) for typed in ("bird|night", "Bird & night.", "bird、night")} == {"bird, night"}
    assert parse_tags("n/a") == ""
    with pytest.raises(InputError, match="'bird' and 'birds' would be counted apart"):
        load_rules(trees=trees_with("tags", "bird", "Birds"))
    for typed, told in (
        ("big cat", "one word"),
        ("bird?", "one word"),
        ("fire", "already has a meaning"),
        ("Tree", "already"),
        ("7", "letter"),
    ):
        with pytest.raises(ValueError, match=told):
            parse_tags(typed)
    with pytest.raises(InputError, match="33 different tags"):
        load_rules(settings={"animals.owl.tags": [f"tag{number}" for number in range(33)]})


def test_a_count_of_an_unknown_tag_is_refused_wherever_it_stands():
    told = r"no card or tree has the tag 'birds'\. An ability can count bird, cards, .* behind\. Did you mean 'bird'"
    tagged = {"animals.owl.tags": "bird"}
    with pytest.raises(InputError, match=f"^trees.csv, row 3, column 'ability': {told}"):
        load_rules(trees=trees_with("tags,ability", "bird", ",1 sun per birds"))
    Path("mine.toml").write_text('goal_fire = 9\n"ability.2" = "fireproof if birds >= 2"')
    with pytest.raises(InputError, match=f"^mine.toml, line 2: ability.2: {told}"):
        load_rules("mine.toml", tagged)
    for key in ("ability", "ability_3p", "animals.bear.ability_2p"):
        with pytest.raises(InputError, match=told):
            load_rules(settings=tagged | {key: "+1 sun per birds"})


def test_a_tag_may_come_from_a_later_source():
    rules = load_rules(trees=trees_with("ability", "1 sun per bird"), settings={"animals.owl.tags": "bird"})
    assert rules.tags == ["bird"]


def test_a_cell_that_the_spreadsheet_took_for_a_formula_says_how_to_type_it():
    with pytest.raises(InputError, match=r"row 2, column 'ability': .* type 1 water"):
        load_rules(trees=trees_with("ability", "#NAME?"))


def test_repeat_action_is_repeat_any():
    old = load_rules(trees=trees_with("repeat_action", "yes", "no"))
    assert old == load_rules(trees=trees_with("ability", "repeat any", ""))
    both = load_rules(trees=trees_with("repeat_action,ability", "yes,fireproof", "no,repeat any"))
    assert [tree.ability for tree in both.trees] == ["repeat any; fireproof", "repeat any"]
    without = standard_rules().changed({"trees.11-repeat.repeat_action": False})
    assert without == standard_rules().changed({"trees.11-repeat.ability": ""})
    assert without.changes() == {"trees.11-repeat.repeat_action": False}


def test_columns_that_are_not_played_are_named_once(caplog):
    load_rules(trees=trees_with("moon,notes,empty,abilty", "2,old,,fireproof", "1,,,"))
    (warning,) = caplog.messages
    assert re.search("ignores the columns 'moon', 'notes' and 'abilty'. Did you mean 'ability'", warning)


@given(ability_settings())
def test_whatever_is_written_reads_back_and_stays_text(settings):
    rules = standard_rules().changed(settings)
    assert standard_rules().changed(rules.to_json()) == standard_rules().changed(rules.changes()) == rules
    Path("whole.toml").write_text("\n".join(settings_toml(rules.to_json())), encoding="utf-8")
    assert load_rules("whole.toml") == rules
    for name, data in editable_files(rules).items():
        Path(name).write_bytes(data.encode() if isinstance(data, str) else data)
    assert load_rules("rules.toml", animals="animals.csv", trees="trees.csv") == rules
    for sheet in ("animals.csv", "trees.csv"):
        rows = csv.DictReader(Path(sheet).read_text(encoding="utf-8").splitlines())
        assert not any(row["ability"].startswith(("+", "-", "=")) for row in rows)


def test_the_example_is_the_standard_game_with_more(caplog):
    shutil.copytree(EXPANSION, "expansion")
    rules, standard = load_rules("expansion/rules.toml"), standard_rules()
    assert (len(rules.animals) - len(standard.animals), rules.trees[:-2]) == (8, standard.trees)
    untagged = rules.changed({f"animals.{row.name}.tags": "" for row in standard.animals})
    assert untagged.animals[:-8] == standard.animals
    assert all(len(rules.ability_of(seat)) == 2 for seat in (1, 2, 3, 4))
    assert not caplog.messages
