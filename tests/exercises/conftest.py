import pytest

from autograder.checker.runner import local_runner
from autograder.checker.suite import Suite
from autograder.references.build import Builder, targets_of
from autograder.references.materials import Materials, packaged


@pytest.fixture(scope="module")
def builder():
    materials = Materials(packaged())
    with local_runner() as runner:
        yield Builder(materials, runner, targets_of(materials.topics()))


@pytest.fixture(scope="module")
def stored():
    return Suite.load(packaged() / "exercises/harness", packaged() / "exercises/references")
