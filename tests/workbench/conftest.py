import json
import shutil

import pytest

from bgb_analyse import Options
from bgb_analyse.workbench.app import workbench
from bgb_analyse.workbench.folder import Folder
from tests.report.conftest import browser  # noqa: F401
from tests.workbench.games import RACE


@pytest.fixture
def folder(tmp_path, examples):
    (served := tmp_path / "designs").mkdir()
    for name in ("liars_dice.md", "liar_liar.md", "tall_fish.rules"):
        shutil.copy(examples / name, served)
    (served / "race.rules").write_text(RACE)
    return served


class Page:
    """Asks as the page's own script does."""

    def __init__(self, folder, options):
        self.client = workbench(Folder(folder), options).test_client()

    def post(self, path, query=None, **sent):
        body = sent.pop("data", None) or json.dumps(sent)
        origin = {"Origin": "http://localhost"}
        answer = self.client.post(path, query_string=query, data=body, headers=origin)
        messages = map(json.loads, answer.text.splitlines())
        return [each for each in messages if "progress" not in each]

    def edits(self, design, **edits):
        stamps = self.client.get("/stamps", query_string={"design": design}).json
        return {**edits, "seen": {part: stamps[part] for part in ("settings", "script")}}

    def save(self, design, edits):
        return self.post("/save", {"design": design}, edits=edits)[0]

    def shown(self, path, design, **sent):
        """The last of each part, and of each other kind of message."""
        last = {}
        for message in self.post(path, {"design": design}, **sent):
            last |= message.pop("parts", {}) | message
        return last


@pytest.fixture
def page(folder):
    return Page(folder, Options(effort="quick", matches=400))
