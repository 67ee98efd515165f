"""What has become of a design's files since a commit: renamed, left behind, or out of step."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bgb_analyse.analysis.checking import Remark, Status
from bgb_analyse.analysis.comparison import same_game
from bgb_analyse.api.companions import (
    companion_names,
    companions,
    is_rules_file,
    left_behind,
    save_family,
)
from bgb_analyse.api.git import located
from bgb_analyse.api.history import Commit, read_now
from bgb_analyse.api.options import Options
from bgb_analyse.api.renames import Renames, find_renames
from bgb_analyse.api.understand import available_models
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.text import shortened
from bgb_analyse.design.design import Design
from bgb_analyse.design.scripts import is_script_name, looks_like_a_script
from bgb_analyse.rules.outside import Outside
from bgb_analyse.rules.settle import Rules, settle

_FLAGS = "the command line"


@dataclass(frozen=True)
class Past:
    """One file and the commit that it is checked against."""

    commit: Commit
    path: Path
    """In full."""
    renames: Renames

    @property
    def former(self) -> Path:
        """Its name at the commit, or its present one if it is new."""
        rename = self.renames.found.get(self.path)
        return rename.former if rename else self.path

    def on_files(self, doubt: Status) -> Iterator[Remark]:
        """How it was renamed, and the companions that it has lost. `doubt` is for likely slips."""
        if rename := self.renames.found.get(self.path):
            text = (
                f"Taken to be {self._called(rename.former)}, which has gone and {rename.evidence}."
            )
            if rename.guessed:
                text += (
                    " That is a guess: if it is another game, delete that in a change of its own."
                )
            yield Remark("warning" if rename.guessed else "passed", "renamed", text)
        has = {is_rules_file(path) for path in companions(self.path)}
        for lost in companion_names(self.former):
            if is_rules_file(lost) in has or not self._was_companion(lost):
                continue
            if self.former != self.path and lost.exists():
                yield Remark(doubt, "left behind", left_behind(lost, self.path))
            else:
                text = f"It had {self._called(lost)} at the earlier commit, and is now without."
                yield Remark(
                    doubt if self.former != self.path else "warning", "rules dropped", text
                )

    def as_new(self, doubt: Status) -> Remark:
        """That there is nothing to compare with, and which files came near."""
        family = save_family(self.path)
        saves = [
            path
            for path in sorted(self.commit.files)
            if family and path.suffix == self.path.suffix and save_family(path) == family
        ]
        if saves:
            text = (
                f"The file is new, but may be a later save of {self._called(*saves)}. If so, "
                "delete that save in the same change. If not, give it a name of its own."
            )
            return Remark(doubt, "not compared", text)
        if gone := self.renames.deleted:
            text = f"The file is new. It was not taken for {self._called(*gone)}, now deleted."
            return Remark("warning", "not compared", text)
        return Remark("skipped", "not compared", "The file is new.")

    def out_of_step(self, old: Rules, new: Rules, options: Options, doubt: Status) -> list[Remark]:
        """That the text was edited, and what is played in its place was not."""
        if not (stand_ins := _stand_ins(new)) or self._rules_edited(old, new, options):
            return []
        before, after = _prose(old.design), _prose(new.design)
        edited = [line for text, line in after.items() if text not in before]
        unread = new.basis == "configured" and same_game(old, new)
        lines = _overruled_edits(old, new, options)
        if not lines and not (unread and [*before] != [*after]):
            return []
        text = (
            "The text has changed, but what is played in its place has not: "
            f"{', '.join(stand_ins)}. "
            "Bring that up to date. If the rules are the same, a new comment in it will do."
        )
        return [Remark(doubt, "out of step", text, next(filter(None, (*lines, *edited)), None))]

    def _rules_edited(self, old: Rules, new: Rules, options: Options) -> bool:
        then, now = (
            (
                [fence and fence.text for fence in (rules.design.fence, rules.design.script)],
                {*map(read, [*companion_names(path), *map(Path, filter(None, [options.rules]))])}
                - {None},
            )
            for rules, path, read in (
                (old, self.former, self._read_then),
                (new, self.path, read_now),
            )
        )
        return then != now

    def _read_then(self, path: Path) -> bytes | None:
        """A file from outside the repository applies to both sides."""
        inside = located(path).is_relative_to(self.commit.top)
        return self.commit.read(path) if inside else read_now(path)

    def _was_companion(self, path: Path) -> bool:
        if path not in self.commit.files:
            return False
        with suppress(InputError):
            if is_script_name(path):
                return looks_like_a_script((self.commit.read(path) or b"").decode(errors="replace"))
        return True

    def _called(self, *paths: Path) -> str:
        names = (
            path.name
            if path.parent == self.path.parent
            else path.relative_to(self.commit.top).as_posix()
            for path in paths
        )
        return shortened(" or ".join(names), 300)


def find_pasts(commits: Mapping[Path, Commit], is_here: Callable[[Path], bool]) -> dict[Path, Past]:
    """The past of each file. Renames are found for all at once, so that none is claimed twice."""
    new = defaultdict(list)
    for path, commit in commits.items():
        if located(path) not in commit.files:
            new[commit].append(located(path))
    renames = {commit: find_renames(commit, paths, is_here) for commit, paths in new.items()}
    return {
        path: Past(commit, located(path), renames.get(commit, Renames({}, [])))
        for path, commit in commits.items()
    }


def _stand_ins(rules: Rules) -> list[str]:
    """The files and fences that say how the game plays, or overrule what the design says."""
    origins = [
        settled.origin.partition(", line ")[0]
        for name, settled in rules.settings.items()
        if settled.source == "override"
        and name != "require"
        and not name.startswith(("table.", "pace."))
    ]
    script = rules.spec.script
    if (
        script
        and rules.basis == "configured"
        and not rules.preset
        and rules.design.shape != "script"
    ):
        origins.insert(0, script.origin)
    return [origin for origin in dict.fromkeys(origins) if origin != _FLAGS]


def _prose(design: Design) -> dict[str, int | None]:
    """All that may be a rule, with its line. Dates and feedback change with every save."""
    outside = Outside(design)
    pieces = (
        each.step
        for each in outside
        if each.part != "aside" or outside.words_of_play(each.step.text, each.place or "prose")
    )
    texts = [(str(step), step.line) for step in (*design.steps, *pieces)]
    if design.shape == "plain":
        texts = [(text, line) for line, text in enumerate(design.text.split("\n"), 1) if text]
    answers = (f"{b} {k} {v}" for b, given in design.answers.items() for k, v in given.items())
    canvas = dict.fromkeys(sorted((*design.blocks, *design.unknown_blocks, *answers)))
    return {**{" ".join(text.split()): line for text, line in texts}, **canvas}


def _overruled_edits(old: Rules, new: Rules, options: Options) -> list[int | None]:
    """The line of each setting that the text now gives otherwise, to no effect."""
    specs = [model.spec for model in available_models(options).values()]
    try:
        then, now = (settle(rules.design, specs, []).settings for rules in (old, new))
    except InputError:
        return []
    return [
        now[name].line
        for name, played in new.settings.items()
        if played.source == "override" and played.origin != _FLAGS and name in then and name in now
        if now[name].value not in (then[name].value, played.value)
    ]
