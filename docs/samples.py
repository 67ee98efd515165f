"""Remake reports/samples/ for the two reference games: `python docs/samples.py`.

It needs the `test` extra, and Chromium on the PATH.
"""

import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[1]
SAMPLES = ROOT / "reports" / "samples"


def main() -> None:
    """Keep each game's terminal summary, and a picture of the top of its report."""
    SAMPLES.mkdir(parents=True, exist_ok=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name in ("liars_dice", "liar_liar"):
            report = f"reports/{name}.html"
            command = [sys.executable, "-m", "bgb_analyse", f"examples/{name}.md", "-o", report]
            (SAMPLES / f"{name}.txt").write_bytes(subprocess.check_output(command, cwd=ROOT))
            page = browser.new_page(viewport={"width": 940, "height": 1500})
            page.goto((ROOT / report).as_uri())
            page.locator(".plot .main-svg").first.wait_for()
            page.screenshot(path=SAMPLES / f"{name}.png")


if __name__ == "__main__":
    main()
