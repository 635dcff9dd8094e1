import pytest

from tests.intake.kit import make_course


@pytest.fixture
def small(tmp_path):
    return make_course(tmp_path / "small")
