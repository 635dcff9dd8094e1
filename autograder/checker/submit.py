"""Packs a student's work into one zip, and says what a grader would miss in it."""

import zipfile
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from . import manifest
from .cells import marks, read_notebook, text
from .errors import UserError
from .job import LIBRARY
from .manifest import Manifest
from .models import model_file
from .result import Result
from .runner import local_runner
from .transfer import replace_file
from .workspace import Workspace


def pack_submission(folder: Path) -> list[str]:
    released = Manifest.load(folder)
    workspace = Workspace.open(folder)
    with local_runner() as runner:
        engine = workspace.engine(runner)
        result = Result([checked.result for checked in workspace.check(engine, workspace.own_ids(engine))])
    specs = [engine.suite.specs[exercise.id] for exercise in result.exercises]
    paths = [manifest.NAME, *(model_file(spec) for spec in specs if spec.model)]
    paths += [path.name for path in sorted(folder.glob("*.ipynb"))]
    paths += [f"{LIBRARY}/{path}" for path in engine.listing.sources if path not in engine.listing.given]
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in paths:
            if (folder / path).is_file():
                archive.write(folder / path, path)
    target = folder / f"{released.assignment}.zip"
    replace_file(target, buffer.getvalue())

    warnings = [
        f"{exercise.id}: {exercise.message.splitlines()[0]}"
        for exercise in result.exercises
        if exercise.max_score and exercise.status != "passed"
    ]
    warnings += [warning for name in released.notebooks for warning in notebook_warnings(folder / name)]
    return [
        *(f"Warning: {warning}" for warning in warnings),
        f"The checks give {result.score:.4g} of {result.max_score:g} points. Staff mark the written answers.",
        f"Hand in {target} ({len(buffer.getvalue()) / 1e6:.1f} MB). It holds the notebooks as last saved.",
    ]


def notebook_warnings(path: Path) -> Iterator[str]:
    try:
        cells = read_notebook(path)["cells"]
    except FileNotFoundError:
        yield f"{path.name} is missing."
        return
    except UserError as error:
        yield str(error)
        return
    questions = [cell for cell in cells if marks(cell).get("solution") and marks(cell).get("points")]
    for cell in questions:
        if not text(cell).replace("YOUR ANSWER HERE", "").strip():
            yield f"{path.name}: question {marks(cell).get('grade_id')} has no answer."
    if questions and not any(cell.get("outputs") for cell in cells):
        yield f"{path.name} has no outputs. Run and save it, so that staff see the figures that you discuss."
