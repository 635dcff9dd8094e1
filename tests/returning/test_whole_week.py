"""From each LMS's download, through collect and grade, to the sheet and the pages that go back."""

import zipfile

import pytest
from nbgrader.api import Grade
from traitlets.config import Config

from tests.grading.conftest import A
from tests.intake.kit import download, packings, read, under, write, zipped
from tests.returning.kit import BLACKBOARD, CANVAS, collect, export, save, sheet, work


@pytest.mark.parametrize("lms", ["canvas", "moodle", "blackboard"])
def test_one_solution_packed_many_ways_gets_one_score(room, lms):
    starter = work(room, f"release/{A}")
    uploads = packings(work(room, answered=True), starter)
    uploads["untouched"] = {"work.zip": zipped(starter)}
    assert len(uploads) > 12
    collect(room, download(lms, uploads))
    room.grade()
    with room.gradebook() as book:
        for mark in book.db.query(Grade).filter(Grade.needs_manual_grade):
            mark.manual_score, mark.needs_manual_grade = mark.max_score, False
        book.db.commit()

    given = sheet(lms, [*uploads, "absent"], room.max_score)
    rows, said = export(room, lms, given)
    headings = {
        "canvas": [*given[0][:5], CANVAS],
        "moodle": given[0],
        "blackboard": [*given[0][:5], BLACKBOARD.format(room.max_score)],
    }[lms]
    expected = [[row[given[0].index(heading)] for heading in headings] for row in given[-len(uploads) - 1 :]]
    for row, score in zip(expected, [f"{room.max_score:g}"] * (len(uploads) - 1) + ["0", ""], strict=True):
        row[5] = score
    points = [["Points Possible", "", "", "", "", f"{room.max_score:.2f}"]] if lms == "canvas" else []
    assert rows == [headings, *points, *expected]
    assert "absent" in said and "Left out" not in said

    room.cs231n("feedback", A)
    with zipfile.ZipFile(room.root / "staff" / A / "feedback.zip") as bundle:
        names = {
            "canvas": "{0}_{1}_12000_assignment1-feedback.html",
            "moodle": "{0}_{1}_assignsubmission_file_assignment1-feedback.html",
            "blackboard": "{0}_assignment1-feedback.html",
        }[lms]
        assert len(bundle.namelist()) == len(uploads)
        for number, student in enumerate(uploads, 100):
            page = bundle.read(names.format(student, number)).decode()
            score = 0 if student == "untouched" else room.max_score
            assert f"feedback for {student}" in page and f">{score:g} / {room.max_score:g}<" in page


def test_a_group_shares_a_score_but_not_a_page(room):
    roster = [["id", "lms_id", "group"], ["first", "100", "Team"], ["second", "101", "Team"]]
    collect(room, download("canvas", {"first": work(room)}), "--roster", save(room, roster, "roster.csv"))
    room.grade()
    rows, _ = export(room, "canvas", sheet("canvas", ["first", "second"], room.max_score))
    assert [row[5] for row in rows[2:]] == [f"{room.code_points:g}"] * 2

    said = room.cs231n("feedback", A, "-o", "pages").stderr
    assert list(read(room.root / "pages")) == ["first_100_12000_assignment1-feedback.html"]
    assert "second: Canvas returns a page only" in said
    room.cs231n("feedback", A, "--format", "plain", "-o", "all")
    assert len(read(room.root / "all")) == 2


def test_unfinished_pages_are_held_back(room):
    room.submit("waiting")
    room.grade()
    assert "no page to return" in room.refusal("feedback", A)
    room.cs231n("feedback", A, "--unfinished", "-o", "pages")
    assert b"so far" in read(room.root / "pages")["waiting_assignment1-feedback.html"]


def test_nbgrader_fetches_the_page_from_its_exchange(room, tmp_path):
    from nbgrader.coursedir import CourseDirectory
    from nbgrader.exchange.default import ExchangeFetchFeedback

    uploads = {s: work(room) | {"submission_secret.txt": f"secret of {s}".encode()} for s in ("one", "two")}
    collect(room, download("exchange", uploads))
    room.grade()
    exchange = tmp_path / "exchange"
    room.cs231n("feedback", A, "-o", str(exchange / "course/feedback"))
    assert (exchange / "course/feedback").stat().st_mode & 0o777 == 0o711

    write(tmp_path / "cache/course", under(f"two+{A}+2030-04-16 12:00:00.000000 UTC", uploads["two"]))
    places = dict(root=str(exchange), cache=str(tmp_path / "cache"), assignment_dir=str(tmp_path))
    directory = CourseDirectory(course_id="course", assignment_id=A)
    ExchangeFetchFeedback(coursedir=directory, config=Config(Exchange=places)).start()
    (page,) = read(tmp_path / A / "feedback").values()
    assert b"feedback for two" in page
