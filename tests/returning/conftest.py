from tests.grading.conftest import new_classroom, room, small_course  # noqa: F401
