"""Makes a course folder from the packaged materials."""

import secrets
import shutil
from pathlib import Path

from autograder.checker.errors import UserError
from autograder.references.materials import packaged

from .folder import Course
from .settings import default_text

LITTER = shutil.ignore_patterns("__pycache__", ".*")

NBGRADER_CONFIG = '''\
"""Makes nbgrader's commands and formgrader release and grade as `cs231n` does. Add your settings below."""

c = get_config()  # noqa: F821

try:
    from autograder.configure import configure

    configure(c, __file__)
except Exception as error:
    # nbgrader would log any other exception and go on without this configuration.
    raise SystemExit(f"This course needs the cs231n package, which failed to load: {error}") from None
'''

GITIGNORE = """\
# Solutions, the secret seed and students' work stay out of a repository that others may see.
/*
!/.gitignore
!/nbgrader_config.py
"""


def require_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} exists and is not an empty folder. Choose another name.")


def create_course(root: Path, data: str) -> Course:
    """Solutions go to `private/`, which no nbgrader command copies from; `source/` gets only notebooks."""
    require_empty(root)
    course = Course(root.resolve())
    course.root.mkdir(parents=True, exist_ok=True)
    for closed in (course.private, course.root / "source"):  # the notebooks hold the model answers
        closed.mkdir(mode=0o700)
    for name in ("cs231n_lib", "exercises", "datasets"):
        shutil.copytree(
            packaged() / name, course.private / name, ignore=LITTER, copy_function=shutil.copyfile
        )
    for notebook in packaged().glob("assignments/*/*.ipynb"):
        (folder := course.root / "source" / notebook.parent.name).mkdir(exist_ok=True)
        shutil.copyfile(notebook, folder / notebook.name)
    (course.root / "submitted").mkdir(mode=0o700)
    for path, text in {
        course.private / "seed": secrets.token_hex(32) + "\n",
        course.private / "datasets" / "choice.txt": data + "\n",
        course.root / "nbgrader_config.py": NBGRADER_CONFIG,
        course.root / ".gitignore": GITIGNORE,
        course.root / "course.toml": default_text(data),
    }.items():
        path.write_text(text, encoding="utf-8")
    return course
