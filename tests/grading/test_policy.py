import re
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.checker.errors import UserError
from autograder.course.settings import Settings, default_text, load
from autograder.grading.lateness import Arrival, lateness, read_timestamp

A = "assignment1"
PREDICT = "KNearestNeighbor.predict_labels"
LATE = """timezone = "America/Los_Angeles"
[late]
percent_per_day = 25
max_days = 3
[assignments.assignment1]
due = 2030-04-16T23:59:00
extensions.extended = 2030-04-17
"""


def test_penalties_take_in_manual_marks_and_formgrader_agrees(room):
    room.configure(LATE + "extensions.misspelt = 2030-04-20")
    times = {
        "on_time": "2030-04-17 06:59:00 UTC",
        "late": "2030-04-17 06:59:01.000000 UTC",
        "extended": "2030-04-17 20:00:00 -0700",
        "far_too_late": "2030-04-20 07:00:00 UTC",
        "unknown": None,
        "garbled": "last Tuesday",
    }
    for student, time in times.items():
        room.submit(student, time=time)
    assert "names misspelt, but no student" in room.grade()
    room.mark_all("late")
    totals = room.formgrader_totals()

    grades = room.export()
    assert {student: entry["score"] for student, entry in grades.items()} == {
        **dict.fromkeys(["on_time", "extended", "unknown", "garbled"], room.code_points),
        "late": 0.75 * room.max_score,
        "far_too_late": 0,
    }
    assert totals == {student: (entry["score"], room.max_score) for student, entry in grades.items()}
    assert "time is unknown" in grades["unknown"]["flags"][0]
    room.grade()
    assert f"Late penalty: 25% of {room.max_score:g}" in room.feedback("late")

    with room.gradebook() as book:
        book.find_submission(A, "late").extension = timedelta(hours=1)
        book.db.commit()
    assert room.export()["late"]["score"] == room.formgrader_totals()["late"][0] == room.max_score
    output = room.grade()
    assert "6 unchanged" in output
    assert (
        f"late: {0.75 * room.max_score:g} -> {room.max_score:g} (the late penalty is 0%, not 25%)" in output
    )


def test_points_change_without_running_code_or_losing_a_mark(room):
    room.submit("student01")
    room.grade()
    room.mark_all("student01")

    room.configure(f'[assignments.{A}]\nleave_out = ["knn-q2"]\npoints = {{{PREDICT} = 10, brighten = 1.5}}')
    total = room.max_score - room.points["knn-q2"] + 10 - room.points[PREDICT.replace(".", "-")] + 1.5
    entry = room.export()["student01"]
    assert (entry["score"], entry["max_score"], entry["final"]) == (total, total, True)
    assert room.formgrader_totals() == {"student01": (total, total)}
    output = room.grade()
    assert "1 updated without running code" in output and f"{room.max_score:g} -> {total:g}" in output

    room.configure(f'[assignments.{A}]\nleave_out = ["1_knn"]')
    assert room.export()["student01"]["max_score"] == 0
    room.configure(f"[assignments.{A}.points]\nknn-q1 = 5")
    entry = room.export()["student01"]
    assert entry["score"] == room.max_score
    assert entry["unfinished"] == [f"knn-q1 was marked out of {room.points['knn-q1']:g}, not 5"]


def test_a_new_release_keeps_marks_and_policy(room):
    room.configure(LATE + "points.knn-q1 = 5")
    room.submit("student01", time="2030-04-18 00:00:00 UTC")
    room.grade()
    room.mark("student01", "knn-q1", 4)
    before = room.export()
    room.cs231n("release", A)
    assert room.export() == before
    assert room.formgrader_totals()["student01"] == (
        before["student01"]["score"],
        before["student01"]["max_score"],
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"[assignments.{A}.points]\npredict_labels = 1", PREDICT),
        (f'[assignments.{A}]\nleave_out = ["knn_q1"]', "knn-q1"),
        ("[assignments.asignment1]", "assignments.asignment1"),
    ],
)
def test_a_misspelt_id_is_refused(room, text, words):
    room.configure(text)
    assert words in room.refusal("grade", A)


def settings(tmp_path, text):
    (tmp_path / "course.toml").write_text(f'format = 1\ndata = "real"\n{text}', encoding="utf-8-sig")
    return load(tmp_path / "course.toml")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[limits]\ncpu_second = 3", "did you mean cpu_seconds"),
        ("[limits]\nmemory_mb = 0", "limits.memory_mb"),
        ("[limits]\ncpu_seconds = true", "limits.cpu_seconds"),
        ('[late]\npercent_per_day = "10%"', "late.percent_per_day"),
        ("[late]\npercent_per_day = 0.1", "write 25"),
        ("[late]\npercent_per_day = nan", "late.percent_per_day"),
        ('timezone = "Pacific"', "timezone should name"),
        ("[assignments.a]\ndue = 2030-01-01T10:00:00", "no time zone for assignments.a.due"),
        ('[assignments.a]\ndue = "03/04/2030"', "assignments.a.due"),
        ("[assignments.a]\npoints.x = -1", "assignments.a.points.x"),
        ("[assignments.a]\nextensions.s = 2030-01-01T10:00:00Z", "no assignments.a.due"),
        (
            'timezone = "UTC"\n[assignments.a]\ndue = 2030-02-01\nextensions.s = 2029-02-03',
            "extensions.s before",
        ),
        ("late = 3", "late should be a table"),
        ("due = ", "not valid TOML"),
    ],
)
def test_bad_settings_name_the_key(tmp_path, text, words):
    with pytest.raises(UserError, match=re.escape(words)):
        settings(tmp_path, text)


def test_the_examples_in_a_new_course_are_valid(tmp_path):
    path = tmp_path / "course.toml"
    path.write_text(re.sub(r"(?m)^# (\[|\S+ = )", r"\1", default_text("real")), encoding="utf-8")
    assert load(path).due(A) == datetime(2030, 4, 17, 6, 59, 59, tzinfo=UTC)


def test_the_day_on_which_the_clocks_go_back_is_one_day(tmp_path):
    course = settings(tmp_path, 'timezone = "America/New_York"\n[assignments.a]\ndue = 2030-11-02T23:59:00')
    due = course.due("a")
    days = [
        lateness(course, "a", "s", {"a": Arrival(due + timedelta(hours=h))}).days for h in (0, 24.5, 25.5)
    ]
    assert days == [0, 1, 2]


def test_free_days_go_first_to_an_earlier_assignment_even_if_it_is_ungraded(room):
    room.configure(
        f"[late]\npercent_per_day = 10\nfree_days = 2\ngrace_minutes = 10\nextra_days.ann.b = 1\n"
        f"[assignments.assignment2]\ndue = 2030-01-01T00:00:00Z\n"
        f"[assignments.{A}]\ndue = 2030-02-01T00:00:00Z"
    )
    (room.root / "source/assignment2").mkdir(exist_ok=True)
    (room.root / "source/assignment2/any.ipynb").touch()
    earlier = room.submit("ann.b", time="2030-02-04 00:09:00 UTC").with_name("assignment2")
    earlier.mkdir()
    (earlier / "timestamp.txt").write_text("2030-01-02 12:00:00 UTC", encoding="utf-8")
    room.grade()
    entry = room.export()["ann.b"]
    assert (entry["days_late"], entry["free_days_used"]) == (3, 1)
    assert entry["score"] == pytest.approx(0.8 * room.code_points)


@given(st.lists(st.none() | st.integers(-100, 200), min_size=3, max_size=3), st.integers(0, 6))
def test_free_days_are_spent_once_and_only_on_late_work(hours, free):
    dues = {f"a{k}": datetime(2030, k + 1, 1, tzinfo=UTC) for k in range(3)}
    course = Settings.model_validate(
        {"format": 1, "data": "real", "late": {"percent_per_day": 10, "free_days": free}}
        | {"assignments": {name: {"due": due} for name, due in dues.items()}}
    )
    times = [
        None if h is None else due + timedelta(hours=h) for h, due in zip(hours, dues.values(), strict=True)
    ]
    verdicts = [
        lateness(course, name, "s", dict(zip(dues, map(Arrival, times), strict=True))) for name in dues
    ]
    days = sum(-(-h // 24) for h in hours if h and h > 0)
    assert sum(verdict.free_days_used for verdict in verdicts) == min(free, days)
    assert sum(verdict.forfeit for verdict in verdicts) == pytest.approx(0.1 * max(0, days - free))


@pytest.mark.parametrize(
    "text",
    [
        "2030-04-17 07:00:00.000000 UTC\n",
        "2030-04-17 07:00:00",
        "2030-04-17T00:00:00-07:00",
        "2030-04-17 09:00:00 +0200",
        "2030-04-17 00:00:00 America/Los_Angeles",
    ],
)
def test_timestamps_are_read_in_their_zone(tmp_path, text):
    (tmp_path / "timestamp.txt").write_text(text, encoding="utf-8")
    assert read_timestamp(tmp_path) == datetime(2030, 4, 17, 7, tzinfo=UTC)
