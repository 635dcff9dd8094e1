import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack

import nbformat
import pytest

from autograder.grading import run
from autograder.intake.record import Entry, Record, write_record
from autograder.scoring import Scorer

A = "assignment1"
PREDICT = "KNearestNeighbor.predict_labels"
BUSY = "import signal\nsignal.alarm(300)\nwhile True: pass"


def scores(entry):
    return {part["id"]: part["score"] for part in entry["exercises"] + entry["questions"]}


def test_heavy_load_changes_no_score(room):
    room.configure("[limits]\ncpu_seconds = 2")
    lines = ["pass", "return None", "while True: pass", "sum(range(15_000_000))", "import os; os._exit(0)"]
    for k, line in enumerate(lines):
        room.submit(f"student{k}")
        room.prepend(f"student{k}", "predict_labels" if k != 3 else "compute_distances_two_loops", line)
    room.cs231n("grade", A, "--jobs", "1")
    quiet = room.export()
    assert [s for s, entry in quiet.items() if entry["score"] == room.code_points] == ["student0", "student3"]
    with ExitStack() as stack:
        for _ in range(2 * os.cpu_count()):
            hog = subprocess.Popen([sys.executable, "-c", BUSY])
            stack.callback(stack.enter_context(hog).kill)
        room.cs231n("grade", A, "--jobs", "5", "--force")
    loaded = room.export()
    assert {s: [(e["status"], e["score"]) for e in entry["exercises"]] for s, entry in loaded.items()} == {
        s: [(e["status"], e["score"]) for e in entry["exercises"]] for s, entry in quiet.items()
    }


def test_a_class_is_graded_confined_and_alike_with_any_number_of_jobs(room):
    room.submit("right")
    room.submit("starter", room.released(), solved=False)
    room.submit("faulty")
    room.prepend("faulty", "predict_labels", "raise ValueError('no votes')")
    (room.root / "submitted" / "empty" / A).mkdir(parents=True)

    output = room.cs231n("grade", A, "--jobs", "2").output
    assert "4 graded" in output and "4/4" in output
    grades = room.export()
    assert grades["right"]["score"] == room.code_points
    assert grades["right"]["max_score"] == room.max_score
    assert (grades["starter"]["score"], grades["starter"]["final"]) == (0, True)
    assert (grades["empty"]["score"], grades["empty"]["final"]) == (0, True)
    assert scores(grades["faulty"])[PREDICT] == 0 < grades["faulty"]["score"] < room.code_points
    assert room.formgrader_totals() == {s: (g["score"], room.max_score) for s, g in grades.items()}
    assert "ValueError" in room.feedback("faulty") and "My answer to knn-q1." in room.feedback("faulty")
    for path in room.root.glob("autograded/*/*/*.ipynb"):
        nbformat.validate(json.loads(path.read_bytes()))

    room.cs231n("grade", A, "--jobs", "1", "--force")
    assert room.export() == grades


def test_model_answers_and_rubrics_are_on_the_staff_page_alone(room):
    room.submit("student01")
    room.grade()
    source = json.loads((room.root / "source" / A / "1_knn.ipynb").read_bytes())
    page = (room.root / "staff" / A / "answers.html").read_text(encoding="utf-8")
    returned = room.feedback("student01") + room.autograded("student01")
    for name in room.questions:
        for part in "".join(room.cell(source, name)["source"]).split("**Rubric.**"):
            words = room.plain_words(part)
            assert words in page and words not in returned
    assert "SOLUTION" not in page


def test_only_what_changed_is_redone(room):
    for student in ("code", "notebook", "touched", "same", "deleted"):
        room.submit(student)
    room.grade()
    assert "5 unchanged" in room.grade()

    room.prepend("code", "predict_labels", "return None")
    (room.root / "submitted/notebook" / A / "1_knn.ipynb").write_text(
        json.dumps(room.answered({"knn-q1": "Second thoughts."})), encoding="utf-8"
    )
    room.submit("touched")
    shutil.rmtree(room.root / "autograded/deleted")
    shutil.rmtree(room.root / "feedback/same")
    assert not room.export()["code"]["final"]
    assert "its files have changed" in room.export()["code"]["unfinished"][0]

    output = room.grade()
    assert "1 graded, 3 updated without running code, 1 unchanged" in output
    assert "Moved (1)" in output and f"the submission changed: {PREDICT} 3 -> 0" in output
    assert PREDICT in (room.root / "staff" / A / "regrades.txt").read_text(encoding="utf-8")
    assert "Second thoughts." in room.autograded("notebook")
    assert room.autograded("deleted") and room.feedback("same")
    assert "Moved" not in room.grade()


def test_new_checks_make_every_grade_out_of_date(room):
    room.submit("student01")
    room.submit("student02")
    room.grade()
    room.configure("[limits]\ncpu_seconds = 7")
    assert "1 graded" in room.grade("--student", "student01")
    assert "the checks have changed" in room.export()["student02"]["unfinished"][0]
    assert "1 graded, 1 unchanged" in room.grade()


def test_a_regrade_keeps_marks_and_flags_those_whose_answer_changed(room):
    room.submit("student01")
    room.grade()
    room.mark_all("student01")
    room.mark("student01", "knn-q2", 0.5, "Say *why*.")
    final = room.export()["student01"]
    assert final["final"] and final["score"] == room.max_score - room.points["knn-q2"] + 0.5
    assert "Moved" not in room.grade("--force")
    assert room.export()["student01"] == final
    assert "Say <em>why</em>." in room.feedback("student01") and "so far" not in room.feedback("student01")

    room.submit("student01", room.answered({"knn-q1": "My  answer to\nknn-q1.", "knn-q2": "Something else."}))
    assert "the answer to knn-q2 changed" in room.grade()
    changed = room.export()["student01"]
    assert changed["unfinished"] == ["knn-q2 has a different answer since it was marked"]
    assert changed["questions"] == final["questions"]
    room.grade("--force")
    with room.gradebook() as book:
        assert book.find_grade("knn-q2", "1_knn", A, "student01").needs_manual_grade

    room.mark("student01", "knn-q2", 0.5)
    assert room.export()["student01"]["final"]


def test_staff_can_override_an_exercise(room):
    room.submit("student01", room.released())
    room.prepend("student01", "predict_labels", "return None")
    room.grade()
    room.mark("student01", PREDICT.replace(".", "-"), 1.5)
    room.grade("--force")
    assert scores(room.export()["student01"])[PREDICT] == 1.5
    assert "staff set this score" in room.feedback("student01")

    room.submit("student01", room.released())
    room.grade()
    assert room.export()["student01"]["unfinished"] == [
        f"{PREDICT} has a new automatic score since it was marked"
    ]


def test_unfinished_marking_is_named_and_not_exported_as_zero(room):
    room.submit("marked")
    room.submit("waiting")
    room.grade()
    room.mark_all("marked")
    room.submit("ungraded")

    sheet = room.sheet()
    assert float(sheet["marked"]["score"]) == room.max_score
    assert sheet["waiting"]["score"] == sheet["waiting"]["knn-q1"] == sheet["ungraded"]["score_so_far"] == ""
    assert float(sheet["waiting"]["score_so_far"]) == room.code_points
    assert "knn-q1 is not marked" in sheet["waiting"]["unfinished"]
    assert room.export()["ungraded"]["score"] is None
    result = room.cs231n("export", A, "-o", "grades.csv")
    assert "waiting: knn-q1 is not marked" in result.stderr and result.stdout == ""
    assert (room.root / "grades.csv").read_text(encoding="utf-8").startswith("student,name,score,")


def test_what_collect_could_not_settle_is_neither_missing_nor_zero(room):
    room.submit("student01", room.released())
    room.submit("resubmitted", room.released())
    entries = [
        Entry("student01", "collected", name="Last, First"),
        Entry("resubmitted", "ambiguous", problems=["Two uploads differ."]),
        Entry("refused", "refused"),
        Entry("absent", "missing"),
    ]
    (room.root / "collected" / A).mkdir(parents=True)
    write_record(room.root, A, Record({entry.student: entry for entry in entries}))
    output = room.grade()
    assert "Two uploads differ." in output and "Nothing was handed in by absent." in output
    sheet = room.sheet()
    assert {student: row["score"] for student, row in sheet.items()} == {
        "student01": str(room.code_points),
        "resubmitted": "",
        "refused": "",
    }
    with room.gradebook() as book:
        assert book.find_student("student01").first_name == "First"


def test_names_stay_text(room):
    room.submit("=1+1")
    room.grade()
    with room.gradebook() as book:
        book.update_or_create_student("=1+1", first_name='@SUM(1,"2")', last_name="<b>Ünïcode</b>")
    room.grade()
    assert room.sheet()["'=1+1"]["name"] == '\'@SUM(1,"2") <b>Ünïcode</b>'
    assert "&lt;b&gt;Ünïcode" in room.feedback("=1+1")


def test_a_failure_of_the_grader_is_no_zero_and_is_tried_again(room, monkeypatch):
    room.submit("student01", room.released())
    with monkeypatch.context() as patch:
        patch.setattr(Scorer, "score", lambda self, submission: 1 / 0)
        assert "ZeroDivisionError" in room.grade(code=1)
    entry = room.export(code=1)["student01"]
    assert scores(entry)[PREDICT] is None and not entry["final"]
    with room.gradebook() as book:
        assert book.find_grade(PREDICT.replace(".", "-"), "1_knn", A, "student01").auto_score is None
    assert "ZeroDivisionError" not in room.feedback("student01")

    room.grade()
    assert room.export()["student01"]["score"] == room.code_points


def test_code_that_runs_out_of_wall_time_gets_a_second_run(room, tmp_path):
    room.configure("[limits]\nwall_seconds = 2")
    room.submit("student01")
    sign = repr(str(tmp_path / "slept"))
    once = f"import os, time; os.path.exists({sign}) or (os.mkdir({sign}), time.sleep(60))"
    room.prepend("student01", "predict_labels", once)
    room.grade()
    assert (tmp_path / "slept").exists()
    assert room.export()["student01"]["score"] == room.code_points


def test_grading_stops_where_confinement_does_not_hold(room, monkeypatch):
    room.submit("student01")
    monkeypatch.setattr(run, "probe", lambda secrets: ["Submitted code can read the gradebook."])
    message = room.refusal("grade", A)
    assert "can read the gradebook" in message and "--no-sandbox" in message
    assert not (room.root / "autograded").exists()
    assert "1 graded" in room.grade()


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["grade", "assignment9"], "assignment1"),
        (["grade", A], "cs231n collect"),
        (["grade", A, "--student", "nobody"], "submitted/nobody"),
        (["export", A], "cs231n grade"),
    ],
)
def test_mistaken_commands_say_what_to_do(room, arguments, advice):
    assert advice in room.refusal(*arguments)
