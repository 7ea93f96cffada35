"""A whole tuning run: rows, stage 1, preference pairs, stage 2, and a measure around each."""

from collections.abc import Callable
from itertools import islice
from pathlib import Path
from statistics import fmean

from rxnsdk.errors import InputError
from rxnsdk.extras import require
from rxnsdk.files import write_text
from rxnsdk.prediction.generative.local import chat_tokens, load_tokenizer
from rxnsdk.prediction.generative.prompts import PROMPT_VERSION
from rxnsdk.prediction.library import Library
from rxnsdk.prediction.tuning.launch import TuningFailed, check_gpus, launch
from rxnsdk.prediction.tuning.report import Measure, Report, measure, succeeds
from rxnsdk.prediction.tuning.rows import RowMaker
from rxnsdk.prediction.tuning.settings import Settings
from rxnsdk.prediction.tuning.worker import run_step
from rxnsdk.prediction.tuning.workspace import Row, Run, Stage, Workspace


def tune(
    library: Library,
    folder: str | Path,
    settings: Settings,
    *,
    gpus: int = 1,
    say: Callable[[str], None] = lambda message: None,
) -> Report:
    """Tune into `folder`, or go on from where an earlier run there stopped."""
    require("trl", extra="tune")
    check_gpus(gpus, settings)
    workspace = prepare(library, folder, settings)
    for reason, ids in workspace.run().left_out.items():
        say(f"Left out, {reason}: {len(ids)} rows, such as {ids[0]}. {workspace.run_file} has all.")
    steps = _Steps(workspace, gpus, say)
    measures = steps.measure("base")
    steps.train("stage1")
    measures += steps.measure("stage1")
    last: Stage = "stage1"
    if pairs := steps.find_pairs():
        last = "stage2"
        steps.train(last)
        measures += steps.measure(last)
    else:
        say(
            "Stage 2 is skipped: no stage 1 answer fails the discriminator where its "
            "reference passes."
        )
    report = Report(
        adapter=str(workspace.adapter(last)),
        training_rows=len(workspace.rows("train")),
        pairs=len(pairs),
        left_out={reason: len(ids) for reason, ids in workspace.run().left_out.items()},
        reference_structure=fmean(r.is_well_formed(r.answer) for r in workspace.rows("held-out")),
        measures=measures,
    )
    write_text(workspace.folder / "report.json", report.model_dump_json(indent=2) + "\n")
    return report


def prepare(library: Library, folder: str | Path, settings: Settings) -> Workspace:
    """Write the rows of a new run, or check that the run in the folder is this one."""
    if Path(settings.base_model).is_dir():  # The adapter will be used from other folders.
        base_model = str(Path(settings.base_model).absolute())
        settings = settings.model_copy(update={"base_model": base_model})
    workspace = Workspace(Path(folder))
    run = Run(
        settings=settings,
        library=f"{library.name} ({len(library)} reactions)",
        fingerprint=library.fingerprint,
        prompt_version=PROMPT_VERSION,
    )
    if workspace.run_file.is_file():
        _check_same(workspace, run)
        return workspace
    tokenizer = load_tokenizer(settings.base_model)
    maker = RowMaker(library, settings, lambda *row: len(chat_tokens(tokenizer, *row)))
    held_out = maker.held_out()
    workspace.claim()
    workspace.save_rows("held-out", held_out)
    workspace.save_rows("train", maker.training())
    run.left_out = dict(maker.left_out)
    write_text(workspace.run_file, run.model_dump_json(indent=2) + "\n")
    return workspace


def _check_same(workspace: Workspace, run: Run) -> None:
    before, now = (
        each.model_dump(exclude={"settings", "left_out"}) | each.settings.model_dump()
        for each in (workspace.run(), run)
    )
    if changed := [
        f"{key} {before[key]}, not {now[key]}" for key in now if before[key] != now[key]
    ]:
        raise InputError(
            f"{workspace.folder} holds a run with {'; '.join(changed)}. Repeat its command to "
            "resume it, or choose another folder."
        )


class _Steps:
    """Each step does only what its folder does not yet hold."""

    def __init__(self, workspace: Workspace, gpus: int, say: Callable[[str], None]) -> None:
        self.workspace, self.gpus, self.say = workspace, gpus, say
        self.settings = workspace.run().settings

    def train(self, stage: Stage) -> None:
        if not self.workspace.adapter(stage).exists():
            self.say(f"{stage}: training")
            self._run(stage, "train")

    def measure(self, stage: Stage) -> list[Measure]:
        self._run(stage, "held-out")
        rows, attempts = self.workspace.rows("held-out"), self.workspace.attempts(stage, "held-out")
        measures = measure(stage, rows, attempts)
        overall = measures[-1]
        self.say(f"{stage}: held-out loss {overall.loss:.3f}, structure {overall.structure:.1%}")
        return measures

    def find_pairs(self) -> list[Row]:
        """Pair each reference that passes with stage 1's answer to it, where that fails."""
        passing = (row for row in self.workspace.rows("train") if row.is_well_formed(row.answer))
        rows = list(islice(passing, self.settings.samples))
        self.workspace.save_rows("samples", rows)
        self._run("stage1", "samples")
        attempts = self.workspace.attempts("stage1", "samples")
        pairs = [
            row.model_copy(update={"rejected": attempts[number].text})
            for number, row in enumerate(rows)
            if not succeeds(row, attempts[number])
        ]
        self.workspace.save_rows("pairs", pairs)
        return pairs

    def _run(self, stage: Stage, job: str) -> None:
        step = [str(self.workspace.folder), stage, job]
        if self.gpus > 1:
            launch(step, self.gpus, self.settings)
            return
        try:
            run_step(step)
        except (require("torch", extra="tune").OutOfMemoryError, MemoryError):
            raise TuningFailed(
                "Out of memory. Tune in a new folder with a lower --max-length or a smaller model."
            ) from None
        except OSError as error:
            raise TuningFailed(f"{error}. Mend that and repeat the command to resume.") from None
