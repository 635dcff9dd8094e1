import json

from tests.working import run


def test_the_demo_grades_a_class_from_full_marks_to_none(tmp_path):
    done = run("cs231n", "demo", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "80.0 / 80" in done.stdout
    exported = run("cs231n", "export", "assignment1", "--format", "json", cwd=tmp_path / "demo")
    scores = {
        entry["student"].partition("-")[2]: sum(exercise["score"] for exercise in entry["exercises"])
        for entry in json.loads(exported.stdout)["submissions"]
    }
    assert (scores.pop("right"), scores.pop("empty")) == (80, 0)
    assert all(0 < score < 80 for score in scores.values())
    assert len(list(tmp_path.glob("demo/feedback/*/assignment1/feedback.html"))) == len(scores) + 2


def test_the_demo_replaces_no_folder_but_its_own(tmp_path):
    (tmp_path / "demo").mkdir()
    (tmp_path / "demo/thesis.txt").write_text("years of work", encoding="utf-8")
    assert "is not an empty folder" in run("cs231n", "demo", cwd=tmp_path).stderr
    assert (tmp_path / "demo/thesis.txt").is_file()
