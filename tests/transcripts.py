"""Games that pin down how lfsim plays. After a change that is meant to alter them: python -m tests.transcripts"""

import json

from lfsim.simcore.records.replaying import replay
from tests.playing import ROOT, recorded, setup_of

FILE = ROOT / "tests" / "transcripts.jsonl"
VARIANT = {"fragment_effect": "discard-or-ignore", "bonus_actions": "optional", "animals.wolf.cost": 2}
TABLES = [
    (["random", "random"], {}),
    (["tree-rush", "fire-extinguisher", "lotus-engine"], {}),
    (["adaptive", "tree-rush", "random", "lotus-engine"], VARIANT),
    (["search:budget=20", "fire-extinguisher"], {}),
]


def played_now():
    for names, settings in TABLES:
        record = recorded(setup_of(names, settings), game=0, seed=7)[1]
        yield record.to_json() | {"strategies": names, "outcome": replay(record).outcome()}


if __name__ == "__main__":
    FILE.write_text("".join(json.dumps(game) + "\n" for game in played_now()))
