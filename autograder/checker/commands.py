"""The commands that students have. Each imports its work late, so that `--help` is quick."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from .errors import UserError

HOME = Path(__file__).resolve().parents[2]  # the folder that this copy of `autograder` came in
Folder = Annotated[Path, typer.Argument(help="The assignment folder.")]


def shipped(name: str) -> Path:
    """`exercises` or `cs231n_lib`, as they came with this checker: beside it, or as the package's data."""
    installed = HOME / "cs231n_materials"
    return (
        HOME if (HOME / "datasets" / "choice.txt").is_file() or not installed.is_dir() else installed
    ) / name


def check(
    folder: Folder = Path("."),
    only: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Check this exercise alone. Repeatable.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Check the library in a folder, and say what to do next."""
    from .report import progress
    from .result import Result
    from .runner import local_runner
    from .stanford import StanfordWorkspace
    from .workspace import Workspace

    with local_runner() as runner:
        runner.start()
        checks = shipped("exercises")
        workspace = StanfordWorkspace.of(folder, checks) or Workspace.open(folder, checks)
        engine = workspace.engine(runner)
        result = Result(
            [checked.result for checked in workspace.check(engine, only or workspace.own_ids(engine))]
        )
    program = "python -m autograder" if Path(sys.argv[0]).name == "__main__.py" else "cs231n"
    command = f"{program} check" + f' "{folder}"' * (folder != Path("."))
    print(json.dumps(result.to_json(), indent=1) if as_json else progress(result, engine.suite, command))
    raise typer.Exit(0 if all(exercise.status == "passed" for exercise in result.exercises) else 1)


def fetch(
    name: Annotated[
        str, typer.Argument(help="cifar10, shapes, flickr8k, resnet18, or a name for your own photos.")
    ],
    sources: Annotated[
        list[Path] | None,
        typer.Option("--from", help="An archive or folder that you already have. Repeatable."),
    ] = None,
) -> None:
    """Download and prepare a data set. CS231N_DATA moves the cache; CS231N_MIRROR replaces every source."""
    from importlib import import_module

    sys.path.insert(0, str(shipped("cs231n_lib").parent))
    try:
        print(f"{name} is ready in {import_module('cs231n_lib.data.fetch').fetch(name, sources or ())}")
    except import_module("cs231n_lib.data.errors").DataError as error:
        raise UserError(str(error)) from None


def carry(earlier: Annotated[Path, typer.Argument(help="Your folder of an earlier assignment.")]) -> None:
    """Bring in your solutions from an earlier assignment. What they replace is kept in backups/."""
    from .transfer import carry_over

    print("\n".join(carry_over(earlier, Path.cwd())))


def update(release: Annotated[Path, typer.Argument(help="The corrected release, unpacked.")]) -> None:
    """Take a correction from the instructor, keeping your work."""
    from .transfer import take_correction

    print("\n".join(take_correction(release, Path.cwd())))


def submit(folder: Folder = Path(".")) -> None:
    """Run the checks, point out what is missing, and write the zip to hand in."""
    from .submit import pack_submission

    print("\n".join(pack_submission(folder)))


def student_app(description: str) -> typer.Typer:
    app = typer.Typer(
        help=description,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    data = typer.Typer(help="Data sets.", no_args_is_help=True, rich_markup_mode=None)
    data.command()(fetch)
    for command in (check, carry, update, submit):
        app.command()(command)
    app.add_typer(data, name="data")
    return app


def run(app: typer.Typer, program: str) -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name=program)
    except UserError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        print(f"{error.filename}: {error.strerror}." if error.filename else f"{error}.", file=sys.stderr)
        sys.exit(2)
