"""Each upload reaches the right student, with the right time, or reaches nobody."""

import csv
import io
import tempfile
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.checker.errors import UserError
from autograder.course import Course
from autograder.intake.roster import Person, read_roster
from tests.intake.kit import A, collect, download, submitted, under, work, zipped

ONE, TWO = zipped(work(1)), zipped(work(2))
ROSTER = """\
id,name,email,lms_id,group
s1,Élève Un,s1@example.org,,
s2,Same Name,s2@example.org,,
s3,Same Name,s3@example.org,,
s4,Student Four,s4@example.org,44,Team A
s5,Student Five,s5@example.org,55,Team A
44,Student Six,,,n/a
"""


def collected(summary):
    return [id for id, entry in summary.record.students.items() if entry.status == "collected"]


@pytest.mark.parametrize(
    ("name", "students"),
    [
        ("unélève_LATE_11_900_a1-1.zip", ["s1"]),
        (unicodedata.normalize("NFD", "Élève Un_7_assignsubmission_file/a1.zip"), ["s1"]),
        ("Élève Un_7_assignsubmission_file_a1.zip", ["s1"]),
        ("fourstudent_44_900_a1.zip", ["s4", "s5"]),
        ("teama_99_900_a1.zip", ["s4", "s5"]),
        ("Team A_3_assignsubmission_file_/a1.zip", ["s4", "s5"]),
        ("Participant_55_assignsubmission_file/a1.zip", ["s4", "s5"]),
        ("Quiz 1_S2_attempt_2030-04-16-12-00-00_a1.zip", ["s2"]),
        ("s3@example.org.zip", ["s3"]),
        ("s2_assignment1 (1).zip", ["s2"]),
        ("44.zip", ["44"]),
        ("namesame_12_900_a1.zip", []),  # two students have the name
        ("unélève_44_900_a1.zip", []),  # one student's name with another's id
        ("fourstudent_45_900_a1.zip", []),  # a namesake
        ("stranger.zip", []),
    ],
)
def test_upload_is_matched_to_the_roster(small, name, students):
    summary = collect(small, {name: ONE}, ROSTER)
    assert collected(summary) == students
    assert len(summary.record.students) == 6 and len(summary.record.unmatched) == (0 if students else 1)


def test_the_record_keeps_the_lms_identity(small):
    students = collect(small, {"fourstudent_LATE_44_900_a1.zip": ONE}, ROSTER).record.students
    uploader, partner = students["s4"], students["s5"]
    assert (uploader.lms, uploader.lms_id, uploader.marked_late, uploader.submitted_at) == (
        "canvas",
        "44",
        True,
        None,
    )
    assert (partner.lms_id, partner.uploaded_by, partner.group) == ("55", "s4", "Team A")
    assert partner.files == ["fourstudent_LATE_44_900_a1.zip"] and submitted(small, "s5") == work()


@pytest.mark.parametrize(("second", "status"), [(ONE, "collected"), (TWO, "ambiguous")])
def test_two_members_must_upload_the_same_work(small, second, status):
    students = collect(small, {"s4.zip": ONE, "s5.zip": second}, ROSTER).record.students
    assert students["s4"].status == students["s5"].status == status


def test_namesakes_without_a_roster_stay_apart(small):
    files = {"namesame_1_900_a.zip": ONE, "namesame_2_901_2_svm.zip": TWO, "LATE_anon_aB3xZ_902_a.zip": ONE}
    summary = collect(small, files | {"namesame_3_text.html": b"Sorry", "notes.txt": b""})
    assert submitted(small, "namesame_1") == work(1) and submitted(small, "namesame_2") == work(2)
    assert summary.record.students["ab3xz"].marked_late
    assert summary.record.students["namesame_3"].status == "missing"
    assert summary.record.unmatched == ["notes.txt names no student."]


def test_folders_that_would_share_an_id_are_ambiguous(small):
    (entry,) = collect(small, {"A B.zip": ONE, "a_b.zip": TWO}).record.students.values()
    assert entry.status == "ambiguous"


def test_a_zip_from_macos_keeps_its_accents(small, tmp_path):
    from autograder.intake.collect import collect_download

    (tmp_path / "all.zip").write_bytes(zipped({"all/XX.zip": ONE}).replace(b"XX.zip", "é.zip".encode()))
    assert collected(collect_download(small, A, tmp_path / "all.zip")) == ["é"]


@pytest.mark.parametrize("lms", ["blackboard", "exchange"])
def test_the_last_attempt_with_work_counts(small, lms):
    attempts = {9: {"a.zip": ONE}, 10: {"a.zip": TWO}, 11: {"comment.txt": b"Please use my second"}}
    files = {
        path: data for hour in attempts for path, data in download(lms, {"s_1": attempts[hour]}, hour).items()
    }
    assert "attempt 2 of 3" in collect(small, files).record.students["s_1"].repairs[-1]
    assert submitted(small, "s_1") == work(2) | {"timestamp.txt": b"2030-04-16 10:00:00.000000 UTC"}


@pytest.mark.parametrize(
    ("named", "zone", "expected"),
    [
        ("EDT", None, "2030-04-16T16:00:00+00:00"),
        ("EDT", "Asia/Tokyo", "2030-04-16T16:00:00+00:00"),
        ("CST", None, None),
        ("CST", "Asia/Shanghai", "2030-04-16T04:00:00+00:00"),
        ("IST", "America/Chicago", None),
        ("", "America/Chicago", "2030-04-16T17:00:00+00:00"),
    ],
)
def test_blackboard_time_needs_a_zone(small, named, zone, expected):
    settings = 'format = 1\ndata = "shapes"\n' + (f'timezone = "{zone}"' if zone else "")
    (small.root / "course.toml").write_text(settings, encoding="utf-8")
    files = download("blackboard", {"s1": {"a.zip": ONE}})
    files = {path: data.replace(b"2030 UTC", f"2030 {named}".encode()) for path, data in files.items()}
    entry = collect(Course(small.root), files).record.students["s1"]
    assert entry.submitted_at == expected
    assert ("timestamp.txt" in submitted(small, "s1")) == bool(expected) != bool(entry.problems)


def test_gradescope_groups_ids_and_times(small):
    metadata = b"""---
submission_1:
  :submitters:
  - {":name": One, ":sid": 007, ":email": one@example.org}
  - :name: Two
    :sid:
    :email: two@example.org
  :created_at: 2030-04-16 23:59:00.123456000 -07:00
submission_2:
  :submitters:
"""
    files = (
        under("submission_1", work()) | under("submission_2", work()) | {"submission_metadata.yml": metadata}
    )
    summary = collect(small, files)
    assert collected(summary) == ["007", "two@example.org"]
    assert submitted(small, "007")["timestamp.txt"] == b"2030-04-17 06:59:00.123456 UTC"
    assert summary.record.unmatched == ["submission_2 names no student."]


def test_exchange_keeps_the_secret_and_ignores_other_assignments(small):
    files = download(
        "exchange", {"s1": work() | {"submission_secret.txt": b"ab12", "timestamp.txt": b"2001"}}
    )
    files |= under("s2+assignment2+2030-04-16 12:00:00.000000 UTC", work())
    assert collected(collect(small, under("inbound", files) | {"outbound/x": b""}, name="exchange")) == ["s1"]
    extras = {"submission_secret.txt": b"ab12", "timestamp.txt": b"2030-04-16 12:00:00.000000 UTC"}
    assert submitted(small, "s1") == work() | extras


def roster_of(data):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "roster.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
        return read_roster(Path(folder, "roster.csv"))


@pytest.mark.parametrize(
    ("text", "person"),
    [
        ("\ufeffClass list\r\n\r\n ID ;Full Name;E-mail;;\r\ns1; A  B ;;;\r\n;;;;\r\n", Person("s1", "A B")),
        (
            "Student,ID,SIS User ID,SIS Login ID,Section,A1 (5)\n,,,,,Manual Posting\n"
            "    Points Possible,,,,,100\n"
            '"B, A",11,9001,s1,One,\n"Student, Test",12,,0af3,One,\n',
            Person("s1", "B, A", lms_id="11"),
        ),
        (
            'Identifier,"Full name","Email address",Group\n'
            '"Participant 7","A B",s1@example.org,"Default group"\n',
            Person("s1@example.org", "A B", "s1@example.org", "7"),
        ),
        ('"Last Name"\t"First Name"\t"Username"\t"Student ID"\nB\tA\ts1\t9001\n', Person("s1", "A B")),
        ("id,first_name,last_name,email,lms_user_id\n007,A,B,,11", Person("007", "A B", lms_id="11")),
    ],
)
def test_rosters_as_spreadsheets_and_each_lms_save_them(text, person):
    assert roster_of(text) == [person]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("name\nA B\n", "no column headed id"),
        ("id,name\n", "no students"),
        ("id,name\ns1,B, A\n", "line 2 has more cells"),
        ("id,name\n,A B\n", "line 2 has no id"),
        ("id\n../s1\n", "cannot be a student's id"),
        ("id\ns1\nS1\n", "line 3: the id 'S1' is also on line 2"),
        ("id,lms_id\ns1,1.23E+11\n", "into a number"),
        ('id,name\ns1,"A B\ns2,C D\n', "quotes"),
        ("id,group,Group\ns1,a,b\n", "two columns"),
        ("id,group\ns1,1.1\ns2,11\n", "the groups"),
        ("id\né\n".encode("cp1252"), "CSV UTF-8"),
    ],
)
def test_a_bad_roster_names_its_fault(data, words):
    with pytest.raises(UserError, match=words):
        roster_of(data)


@given(st.lists(st.text('ab,;"|É=<', min_size=1), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_names_survive_any_separator(names, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(
        [("name", "id"), *((name, f"s{k}") for k, name in enumerate(names))]
    )
    assert [person.name for person in roster_of(text.getvalue())] == names
