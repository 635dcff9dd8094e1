"""Acts as a student or a TA would: edits a function, runs a command, runs a notebook."""

import ast
import json
import subprocess
import sys
import textwrap
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from autograder.references.regions import functions

BIN = Path(sys.executable).parent


def write_function(folder, target, body):
    """Replace what follows the docstring of "classifiers.linear_svm:svm_loss_naive"."""
    module, name = target.split(":")
    path = folder / "cs231n_lib" / f"{module.replace('.', '/')}.py"
    source = path.read_text(encoding="utf-8")
    node = functions(ast.parse(source))[name]
    lines = source.splitlines()
    indent = " " * node.body[0].col_offset
    lines[node.body[0].end_lineno : node.end_lineno] = textwrap.indent(
        textwrap.dedent(body), indent
    ).splitlines()
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def edit(path, old, new):
    source = path.read_text(encoding="utf-8")
    assert old in source
    path.write_text(source.replace(old, new), encoding="utf-8")


def run(program, *arguments, cwd, **options):
    command = [sys.executable, "-m", "autograder"] if program == "student" else [BIN / program]
    return subprocess.run(
        [*command, *map(str, arguments)], cwd=cwd, capture_output=True, encoding="utf-8", **options
    )


def check(folder, *ids):
    """The results of the folder's own checker, by id."""
    done = run("student", "check", "--json", *(f"--only={id}" for id in ids), cwd=folder)
    assert not done.stderr
    results = {exercise["id"]: exercise for exercise in json.loads(done.stdout)["exercises"]}
    assert (done.returncode == 0) == all(result["status"] == "passed" for result in results.values())
    return results


def run_cells(folder, *sources):
    """The outputs of each cell, run in one new kernel."""
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(textwrap.dedent(s)) for s in sources]
    )
    NotebookClient(
        notebook, timeout=300, allow_errors=True, resources={"metadata": {"path": str(folder)}}
    ).execute()
    return [cell.outputs for cell in notebook.cells]
