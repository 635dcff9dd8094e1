import shutil

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

from autograder.course import Course

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def released(tmp_path_factory, worker_id):
    """released("assignment1") is a course with that assignment released. It is shared: do not change it."""
    from autograder.course.create import create_course
    from autograder.release.run import release

    base = tmp_path_factory.getbasetemp()
    shared = base if worker_id == "master" else base.parent

    def get(assignment):
        course = Course(shared / f"course-{assignment}")
        with FileLock(shared / f"{assignment}.lock"):
            if not course.root.exists():
                create_course(course.root, "shapes")
            if not course.release_dir(assignment).exists():
                release(course, assignment)
        return course

    return get


@pytest.fixture
def course_with(released, tmp_path, monkeypatch):
    """course_with("assignment2") is a test's own copy of such a course, and its working folder."""

    def copy(assignment):
        shutil.copytree(released(assignment).root, tmp_path / "course")
        monkeypatch.chdir(tmp_path / "course")
        return Course((tmp_path / "course").resolve())

    return copy


@pytest.fixture
def course(course_with):
    return course_with("assignment1")


@pytest.fixture
def starter(released, tmp_path):
    """A student's untouched folder of Assignment 1, under a path that needs quoting."""
    return shutil.copytree(released("assignment1").release_dir("assignment1"), tmp_path / "mes études")


@pytest.fixture
def solved(released, tmp_path):
    """A student's folder of Assignment 1 with every function right."""
    from autograder.demo import solved_folder

    return solved_folder(released("assignment1"), "assignment1", tmp_path / "solved")
