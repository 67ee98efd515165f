"""The model `script` as it is registered: it has no game until the library recognises one."""

from bgb_analyse.analysis.model import Model
from bgb_analyse.models.script.library.reading import read
from bgb_analyse.models.script.spec import table_and_pace, tally_metric
from bgb_analyse.rules.spec import SCRIPT, ModelSpec

SPEC = ModelSpec(
    name=SCRIPT,
    summary="A rule script: the designer's, or the library's",
    settings=table_and_pace(),
    read=read,
    describe=lambda values: (),
)

MODEL = Model(SPEC, "bgb_analyse.models.script.game:ScriptGame", [tally_metric("NAME")])
