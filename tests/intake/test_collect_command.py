"""`cs231n collect` on the real Assignment 1."""

from typer.testing import CliRunner

from autograder.cli import app
from autograder.demo.students import answered, library
from autograder.references.materials import Materials
from tests.intake.kit import A, download, packings, read, submitted, under, write, zipped


def test_a_messy_canvas_download(course, tmp_path):
    starter = read(course.release_dir(A))
    files = under("cs231n_lib", library(course, Materials(course.private), A, {}))
    for name in course.manifest(A).notebooks:
        files[name] = answered(starter[name], course.root / "source" / A / name, "student01")
    ways = packings(files, starter) | {"whole": {"work.zip": zipped(starter | files)}}
    uploads = ways | {"broken": {"\x1b[2J.zip": b"PK"}, "stranger": ways["plain"]}
    roster = "id,name\n" + "".join(f"{student},{student}\n" for student in [*ways, "broken", "absent"])
    write(tmp_path, {"canvas.zip": zipped(download("canvas", uploads)), "roster.csv": roster.encode()})

    arguments = ["collect", A, str(tmp_path / "canvas.zip"), "--roster", str(tmp_path / "roster.csv")]
    output = CliRunner().invoke(app, arguments, catch_exceptions=False).output

    for student in ways:
        assert files.items() <= submitted(course, student).items(), student
    assert f"{len(ways)} collected, 1 missing, 0 ambiguous, 1 refused, 1 given to nobody" in output
    assert "Missing:\n  absent\n" in output and "  renamed: Took " in output and "\x1b" not in output
    assert "but look" not in output
