"""Remake reports/samples/, and the README's copy of one: `python docs/samples.py`.

It needs the `test` extra, and Chromium on the PATH.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
SAMPLES = ROOT / "reports" / "samples"


def main() -> None:
    """Keep each game's terminal summary, and a picture of the top of its report."""
    os.environ["BGB_PROGRAM"] = "python3 run.py"  # the README's route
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
        picture_the_workbench(browser.new_page(viewport={"width": 1280, "height": 860}))
    readme, said = ROOT / "README.md", (SAMPLES / "liars_dice.txt").read_text("utf-8")
    block = re.compile(r"(?<=```text\n).*?(?=```)", re.S)
    readme.write_text(block.sub(lambda _: said, readme.read_text("utf-8"), count=1), "utf-8")


def picture_the_workbench(page: Page) -> None:
    """Liar's Dice, with one more die each."""
    command = [sys.executable, "-m", "bgb_analyse", "serve", "examples/liars_dice.md", "--port=0"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as server:
        try:
            page.goto(server.stdout.readline().split()[-1])
            page.get_by_role("slider", name="dice").fill("4")
            page.wait_for_selector("body[data-state=done]", timeout=600_000)
            page.screenshot(path=SAMPLES / "workbench.png")
        finally:
            server.kill()


if __name__ == "__main__":
    main()
