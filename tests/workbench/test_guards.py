"""Who may ask, and which files can be reached."""

import socket

import pytest

from bgb_analyse.cli import run
from bgb_analyse.common import limits

ADDRESSES = ["/", "/bench?design=race.rules", "/stamps?design=race.rules", "/static/bench.js"]
STRANGERS = [
    {"Host": "evil.example"},
    {"Host": "localhost.evil.example"},
    {"Host": "localhost:81"},
    {"Origin": "http://evil.example"},
    {"Origin": "http://localhost:81"},
    {"Origin": "null"},
    {"Sec-Fetch-Site": "cross-site"},
    {"Sec-Fetch-Site": "same-site"},
]


@pytest.mark.parametrize("headers", STRANGERS, ids=str)
def test_other_hosts_and_origins_are_refused(page, folder, headers):
    before = sorted(folder.iterdir())
    for address in ADDRESSES:
        assert page.client.get(address).status_code == 200
        assert page.client.get(address, headers=headers).status_code == 403
    for address in ("/add", "/save", "/figures", "/play"):
        sent = {"json": {"game": "script/nim"}, "headers": {"Origin": "http://localhost"} | headers}
        assert page.client.post(f"{address}?design=race.rules", **sent).status_code == 403
    assert sorted(folder.iterdir()) == before


def test_a_request_that_writes_must_name_its_origin(page):
    assert page.client.post("/add", json={"game": "script/nim"}).status_code == 403


def test_pages_may_load_only_our_own_files_and_cannot_be_framed(page):
    policy = page.client.get("/").headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "frame-ancestors 'none'" in policy


def test_no_name_reaches_outside_the_folder(page, folder):
    (secret := folder.parent / "secret.rules").write_text((folder / "race.rules").read_text())
    (folder / "linked.rules").symlink_to(secret)
    (folder / "up").symlink_to(folder.parent)
    (folder / "notes.csv").write_text("private")
    names = ["../secret.rules", str(secret), "linked.rules", "up/secret.rules", "notes.csv"]
    for name in [*names, "", "a\0.md", "x" * 5000 + ".md"]:
        answer = page.client.get("/bench", query_string={"design": name})
        assert (answer.status_code, "no such design" in answer.text) == (400, True)
        assert "no such design" in page.save(name, {"script": "x"})["error"]["message"]
    assert "linked.rules" not in page.client.get("/").text


@pytest.mark.parametrize("ending", [".rules", ".rules.toml"])
@pytest.mark.parametrize("exists", [True, False])
def test_a_companion_that_links_outside_is_neither_read_nor_written(page, folder, ending, exists):
    outside = folder.parent / "outside"
    if exists:
        outside.write_text("dice = 5\n")
    (folder / f"liars_dice{ending}").symlink_to(outside)
    for path in ("/figures", "/save"):
        error = page.shown(path, "liars_dice.md", edits={"settings": {"dice": "2"}})["error"]
        assert "outside this folder" in error["message"]
    assert outside.read_text() == "dice = 5\n" if exists else not outside.exists()


def test_no_request_loads_a_plugin(page, folder):
    (folder / "trap.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    trap = str(folder / "trap.py")
    for sent in (
        {"plugins": [trap]},
        {"edits": {"plugins": [trap], "script": "import trap"}},
        {"edits": {"settings": {"plugin": trap}}},
        {"edits": {"settings": {"model": trap}}},
    ):
        assert "error" in page.shown("/figures", "race.rules", **sent)
    assert "no design" in page.post("/add", {"file": "trap.py"}, data=b"1")[0]["error"]["message"]
    assert not (folder / "ran").exists()


def test_limits_hold_as_on_the_command_line(page):
    def refusal(design, **edits):
        return page.shown("/figures", design, edits=edits)["error"]["message"]

    assert f"from 1 to {limits.DICE_EACH}" in refusal("liars_dice.md", settings={"dice": "11"})
    long = 'game("Long", players=2)\n' + "# padding\n" * (limits.SCRIPT_LETTERS // 9)
    assert f"{limits.SCRIPT_LETTERS:,}" in refusal("race.rules", script=long)
    [answer] = page.post("/add", {"file": "big.md"}, data=b"x" * (limits.FILE_BYTES + 1))
    assert "size limit" in answer["error"]["message"]


@pytest.mark.parametrize("body", [b"{", b"[]", b'{"edits": {"settings": {"dice": 2}}}', b"\xff"])
def test_a_garbled_request_gets_words(page, body):
    [answer] = page.post("/figures", {"design": "race.rules"}, data=body)
    assert "cannot be read" in answer["error"]["message"]


def test_serve_names_what_stops_it(folder, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert run(["serve", str(folder), "--port", str(taken.getsockname()[1])]) == 2
    assert "Give another --port" in capsys.readouterr().err
    assert run(["serve", str(folder / "missing")]) == 2
    assert "no such file or folder" in capsys.readouterr().err
