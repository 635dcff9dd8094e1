"""A score goes to its own student's row, when it is final, on the sheet's scale; or it goes nowhere."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.checker.errors import UserError
from tests.grading.conftest import A
from tests.intake.kit import download
from tests.returning.kit import collect, export, save, sheet, work

STUDENTS = ["right", "blank", "waiting"]
LMSES = ["canvas", "moodle", "blackboard"]


@pytest.fixture(scope="module")
def rooms(new_classroom):
    """A graded class for each LMS. Tests must leave their grades alone."""
    made = {}
    for lms in LMSES:
        room = made[lms] = new_classroom()
        works = [work(room), work(room, f"release/{A}"), work(room, f"release/{A}", answered=True)]
        collect(room, download(lms, dict(zip(STUDENTS, works, strict=True))))
        room.grade()
    return made


def start(rooms, lms, most=None):
    return rooms[lms], sheet(lms, STUDENTS, most or rooms[lms].max_score)


def scores(rows):
    return {student: row[5] for row in rows for student in STUDENTS if student in row}


def refusal(room, lms, rows, *options):
    with pytest.raises(UserError) as caught:
        export(room, lms, rows, *options)
    return str(caught.value)


@pytest.mark.parametrize("lms", LMSES)
@pytest.mark.parametrize("delimiter", ",;\t")
def test_unfinished_grading_is_named_and_never_a_score(rooms, lms, delimiter):
    room, given = start(rooms, lms)
    rows, said = export(room, lms, [["Saved by hand"], [], *given, [], ["Total"]], delimiter=delimiter)
    assert scores(rows) == {"right": f"{room.code_points:g}", "blank": "0", "waiting": ""}
    assert "Left out (1):\n  waiting" in said and "is not marked" in said


@pytest.mark.parametrize("lms", LMSES)
def test_another_maximum_is_refused_or_scaled(rooms, lms):
    room, given = start(rooms, lms, 7)
    assert f"out of 7, but {A} is out of {room.max_score:g}" in refusal(room, lms, given)
    rows, said = export(room, lms, given, "--scale")
    assert float(scores(rows)["right"]) == round(7 * room.code_points / room.max_score, 2)
    assert "scaled" in said


@pytest.mark.parametrize("maximum", ["", "0", "1,000", "ten", "nan", "-5"])
def test_an_unclear_maximum_is_refused(rooms, maximum):
    room, given = start(rooms, "canvas")
    given[2][6] = maximum
    assert "maximum" in refusal(room, "canvas", given, "--scale")
    assert "Points Possible" in refusal(room, "canvas", [given[0], *given[3:]])
    assert "before Section" in refusal(room, "canvas", [row[::-1] for row in given])


def test_what_the_lms_holds_is_not_erased(rooms):
    room, given = start(rooms, "canvas")
    given[3][6], given[4][6], given[5][6] = "EX", "3,5", "9.00"
    rows, said = export(room, "canvas", given)
    assert scores(rows) == {"blank": "0"}
    assert "right_100: excused" in said and "blank_101: 3,5 -> 0" in said

    room, given = start(rooms, "moodle")
    given[1][7] = "No"
    rows, said = export(room, "moodle", given)
    assert scores(rows)["right"] == "" and "locked" in said


def test_the_column_is_found_by_title_or_named(rooms):
    room, given = start(rooms, "canvas")
    given[0][6] = "Assignment 1: kNN (501)"
    assert export(room, "canvas", given)[0][0][5:] == ["Assignment 1: kNN (501)"]
    given[0][5] = "Assignment 1 quiz (500)"
    assert "several columns" in refusal(room, "canvas", given)
    given[0][5:7] = "Quiz (500)", "Homework (501)"
    assert "no column" in refusal(room, "canvas", given)
    assert export(room, "canvas", given, "--column", "homework")[0][0][5:] == ["Homework (501)"]


def test_doubtful_rows_go_to_nobody(rooms):
    room, given = start(rooms, "canvas")
    rows, said = export(room, "canvas", [*given, given[3]])
    assert scores(rows)["right"] == "" and "right_100: they fit lines 4 and 7" in said

    given[3][1] = "900"  # a namesake, or the same student in another course's sheet
    rows, said = export(room, "canvas", given)
    assert scores(rows)["right"] == "" and "though one has their name" in said

    room, given = start(rooms, "moodle")
    given[1][0], given[2][0] = given[2][0], given[1][0]  # one column was sorted without the others
    rows, said = export(room, "moodle", given)
    assert set(scores(rows).values()) == {""} and "has their name" in said

    room, given = start(rooms, "moodle")
    given[1][1], given[3][4] = "Student One", "right"  # team 100 is not participant 100
    rows, said = export(room, "moodle", given)
    assert rows[1][5] == "" and "team's upload" in said

    room, given = start(rooms, "blackboard")
    rows, said = export(room, "blackboard", [given[0], [*given[1][:3], "blank", *given[1][4:]], given[3]])
    assert rows[1][5] == "" and "line 2 fits blank and right" in said


def test_sheets_that_cannot_be_used_say_why(rooms):
    room, given = start(rooms, "blackboard")
    assert "not a Moodle sheet" in refusal(room, "moodle", given)
    assert "--sheet" in refusal(room, "blackboard", None)
    assert "No row" in refusal(room, "blackboard", sheet("blackboard", ["other"], room.max_score))
    assert "overwrite" in refusal(room, "blackboard", given, "-o", "sheet.csv")
    assert "--format canvas" in room.refusal("export", A, "--sheet", save(room, given))
    given[1][3] = "1.23E+08"
    assert "line 2" in refusal(room, "blackboard", given)
    given[1][3], given[0][6] = "", given[0][6].replace("Score", "Percentage")
    assert "not shown as a score" in refusal(room, "blackboard", given)


def test_canvas_needs_no_sheet(rooms):
    room = rooms["canvas"]
    assert export(room, "canvas")[0] == [
        ["Student", "ID", "Section", "Assignment 1"],
        ["Points Possible", "", "", f"{room.max_score:.2f}"],
        ["blank_101", "101", "", "0"],
        ["right_100", "100", "", f"{room.code_points:g}"],
        ["waiting_102", "102", "", ""],
    ]
    # Moodle's numbers would be somebody else's in Canvas.
    assert [row[1] for row in export(rooms["moodle"], "canvas")[0]] == ["ID", "", "", "", ""]


@given(st.permutations(range(1, 4)), st.sampled_from("=+-@"), st.text("a1 é,;\"'<>()\n", min_size=1))
def test_scores_follow_their_rows_and_text_stays_text(rooms, order, sign, text):
    room, given = start(rooms, "moodle")
    given[1][1] = given[2][10] = f"{sign}{text}x"
    rows, _ = export(room, "moodle", [given[0], *(given[k] for k in order)])
    assert [row[0] for row in rows[1:]] == [given[k][0] for k in order]
    right, blank, waiting = sorted(rows[1:])
    assert [right[5], blank[5], waiting[5]] == [f"{room.code_points:g}", "0", ""]
    assert right[1] == blank[10] == f"'{sign}{text}x" and right[9] == "-"
