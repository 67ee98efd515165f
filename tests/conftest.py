import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BGB_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("BGB_PROGRAM", "bgb-analyse")  # however pytest was started
        yield


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[1] / "examples"


@pytest.fixture(scope="session")
def corpus():
    """Real design files, which are not ours to ship."""
    if not os.environ.get("BGB_CORPUS"):
        pytest.skip("BGB_CORPUS is not set")
    return Path(os.environ["BGB_CORPUS"])


@pytest.fixture
def script(tmp_path):
    def write(text):
        (path := tmp_path / "game.rules").write_text(text, "utf-8")
        return path

    return write
