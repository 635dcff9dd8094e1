"""The class report, as a browser shows it, and the search for similar code."""

import random
import re

import numpy as np
import pytest

from autograder.course import Course
from autograder.demo import make_class
from autograder.report import similarity
from autograder.report.fingerprints import Starter, covered
from autograder.report.statistics import histogram
from tests.browser import needs_chromium, open_page
from tests.grading.conftest import A
from tests.intake.kit import download
from tests.returning.kit import KNN, collect, save, work

MARKUP = "<img src=x onerror=alert(1)></pre><b>=1+1"


def invented(seed, lines=30, name="value"):
    """A function that no other seed gives, whatever its variables are called."""
    rng = random.Random(seed)
    body = [
        f"    {name} = {name}[{rng.randrange(99)}] {rng.choice('+-*/')} {rng.random():.3f}"
        for _ in range(lines)
    ]
    return "\n".join([f"\ndef helper({name}):", *body, ""]).encode()


@pytest.fixture(scope="module")
def page(new_classroom):
    room = new_classroom()
    make_class(Course(room.root), A, ["very-mistaken"])
    starter = work(room, f"release/{A}")
    raising = starter[KNN].replace(b"raise NotImplementedError", f"raise ValueError('{MARKUP}')".encode())
    uploads = {
        "source": starter | {KNN: starter[KNN] + invented(1)},
        "copier": starter | {KNN: starter[KNN] + invented(1, 25, "renamed") + f"# {MARKUP}".encode()},
        "member1": starter | {KNN: raising + invented(2, 60), "1_knn.ipynb": b"{cut short"},
        "blank1": starter,
        "blank2": starter,
    }
    roster = [["id", "name", "group"], *([s, f"{s} {MARKUP}", "Team" * (s == "member1")] for s in uploads)]
    roster += [["member2", "", "Team"], ["absent", "", ""]]
    collect(room, download("folder", uploads), "--roster", save(room, roster, "roster.csv"))
    room.grade()
    room.cs231n("report", A)
    return room, room.root / "staff" / A / "report.html"


def section(path, name):
    return path.read_text(encoding="utf-8").partition(f'<h2 id="{name}">')[2].partition("<h2")[0]


def test_it_agrees_with_the_export(page):
    room, path = page
    grades = room.export()
    counts = list(map(int, re.findall(r'class="count">(\d+)', section(path, "scores"))))
    assert sum(counts) == len(grades) == 7 and counts[0] >= 6
    named = [e for e in grades["s01-very-mistaken"]["exercises"] if e["mistake"]]
    assert named and all(e["id"] in section(path, "mistakes") for e in named)
    shares = list(map(int, re.findall(r'class="share">(\d+)%', section(path, "hardest"))))
    assert shares == sorted(shares) and shares[0] < shares[-1]
    assert room.questions[0] not in section(path, "hardest")  # it is not marked yet
    assert "1_knn.ipynb" in section(path, "people") and "absent" in section(path, "people")


def test_a_renamed_copy_comes_first_and_groups_and_starters_are_no_pair(page):
    similar = section(page[1], "similar")
    pairs = [set(re.findall(r"<b>([\w-]+)", summary)) for summary in re.findall("<summary>.*", similar)]
    assert pairs[0] == {"source", "copier"}
    assert not any(pair == {"member1", "member2"} or pair & {"blank1", "blank2"} for pair in pairs)
    assert "<mark>    renamed = renamed[" in similar and "class KNearestNeighbor" not in similar


@needs_chromium
def test_in_a_browser_markup_stays_text_and_nothing_is_fetched(page):
    with open_page("file:") as tab:
        requests = []
        tab.on("request", lambda request: requests.append(request.url))
        tab.goto(page[1].as_uri())
        tab.click(".pair summary")
        assert f"copier {MARKUP}" in tab.inner_text(".pair") and f"# {MARKUP}" in tab.inner_text(".pair")
        assert tab.locator("img, script").count() == 0 and requests == [page[1].as_uri()]


def test_scores_on_an_edge_go_up_and_full_marks_stay_in():
    assert histogram([0, 5.39, 5.4, 18, 20], 18) == [1, 0, 1, 1, 0, 0, 0, 0, 0, 2]


def test_an_edited_docstring_hides_nothing():
    starter = Starter({"a.py": b'def f(x):\n    """Given.\n    """\n'})
    lines = starter.own_lines({"a.py": b'def f(x):\n    """Mine, caf\xe9.\n    """\n' + invented(3)})
    plain = starter.fingerprints(starter.own_lines({"b.py": invented(3, name="other")}))
    assert all(covered(lines, plain)[1:])


def test_a_large_class_needs_few_comparisons(monkeypatch):
    rng = np.random.default_rng(0)
    idioms = [rng.integers(2**62, size=(40, 10)) for _ in range(20)]  # 40 usual answers to each exercise
    prints = {
        f"s{k:04d}": np.concatenate(
            [*(ways[rng.integers(40)] for ways in idioms), rng.integers(2**62, size=50)]
        )
        for k in range(3000)
    }
    prints["s2900"] = np.concatenate([prints["s2900"][:100], prints["s0007"][100:]])
    prints["s2950"] = prints["s2951"] = prints["s0100"]
    for k in range(1000, 1040):  # forty adapt one public solution
        prints[f"s{k}"] = np.concatenate([prints["s0500"][:200], prints[f"s{k}"][200:]])
    compared, compare = [], similarity._Index.shared_weight
    monkeypatch.setattr(similarity._Index, "shared_weight", lambda *a: compared.append(a) or compare(*a))

    pairs = similarity.closest_pairs(prints, {"s0100": "team", "s2950": "team"}, 5)
    assert [pair.students for pair in pairs[:2]] == [("s0100", "s2951"), ("s0007", "s2900")]
    assert pairs[0].twins == ["s2950"]
    assert all(pair.students[1].startswith("s10") for pair in pairs[2:])
    assert len(compared) <= 5 * len(prints)
