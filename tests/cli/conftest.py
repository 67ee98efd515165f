from types import SimpleNamespace

import pytest

from bgb_analyse.cli import run


@pytest.fixture
def bgb(capsys, tmp_path, monkeypatch):
    """Run a command line in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def command(*words):
        code = run([str(word) for word in words])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return command
