"""nbgrader's own commands and formgrader, on our course."""

import csv
import json

from tests.browser import TOKEN, jupyter, needs_chromium, open_page

A = "assignment1"
LATE = f"[late]\npercent_per_day = 50\n[assignments.{A}]\ndue = 2030-01-01T00:00:00Z"
SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"


def test_stock_commands_give_the_same_scores_confined_and_leak_nothing(room):
    room.configure(LATE)
    room.submit(
        "damaged", json.dumps(room.answered()).encode("utf-8-sig")[:-50], time="2030-01-01 01:00:00 UTC"
    )
    (room.submit("reader") / "notes.txt").symlink_to(room.root / "source" / A / "1_knn.ipynb")
    room.prepend("reader", "predict_labels", f"open({str(room.root / 'private/seed')!r}).read()")

    room.nbgrader("autograde", A)
    stock = room.export()
    assert stock["damaged"]["score"] == room.code_points / 2
    assert 0 < stock["reader"]["score"] < room.code_points
    assert "My answer to knn-q2." in room.autograded("damaged")

    room.nbgrader("generate_feedback", A)
    page = (room.root / "feedback/damaged" / A / "1_knn.html").read_text(encoding="utf-8")
    assert "My answer to knn-q2." in page and "Late submission penalty" in page
    source = json.loads((room.root / "source" / A / "1_knn.ipynb").read_bytes())
    assert (
        "Rubric" not in page and room.plain_words("".join(room.cell(source, "knn-q2")["source"])) not in page
    )

    assert not list(room.root.glob("feedback/**/notes.txt"))

    room.nbgrader("export")
    with (room.root / "grades.csv").open(encoding="utf-8") as file:
        rows = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    assert rows == {student: entry["score"] for student, entry in stock.items()}

    room.cs231n("grade", A, "--force", "--jobs", "1")
    assert room.export() == stock


@needs_chromium
def test_a_mark_entered_in_a_browser_is_in_the_export_after_a_regrade(room, tmp_path):
    room.configure(LATE)
    notebook = room.answered({"knn-q2": f"**Bold** claim. </div>{SCRIPT}\n\n[link](javascript:window.ran=1)"})
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30" onload="window.ran = 1"/>'
    bundles = [{"text/html": SCRIPT}, {"application/javascript": "window.ran = 1"}, {"image/svg+xml": svg}]
    bundles += [{"text/plain": SCRIPT}, {"image/png": '"><script>window.ran = 1</script>'}]
    outputs = [{"output_type": "display_data", "metadata": {}, "data": data} for data in bundles]
    notebook["cells"].append({"cell_type": "code", "metadata": {}, "source": SCRIPT, "outputs": outputs})
    notebook["cells"].append({"cell_type": "raw", "metadata": {"format": "text/html"}, "source": SCRIPT})
    room.submit("student01", notebook, time="2030-01-01 01:00:00 UTC")
    room.prepend("student01", "predict_labels", f"raise ValueError({SCRIPT!r})")
    room.grade()
    before = room.export()["student01"]["score"]
    with room.gradebook() as book:
        book.update_or_create_student("student01", first_name=SCRIPT, last_name=SCRIPT)

    with jupyter("jupyter_server", room.root, tmp_path) as address, open_page(address) as page:
        page.goto(f"{address}/formgrader/gradebook/{A}/1_knn")
        page.locator("input[name=password]").first.fill(TOKEN)
        page.keyboard.press("Enter")
        page.get_by_text("Submission #1").click()
        page.wait_for_function("window.formgrader?.grades?.loaded && formgrader.comments?.loaded")
        assert page.locator(".answer strong").inner_text() == "Bold"
        assert SCRIPT in page.locator(".answer", has_text="claim").inner_text()
        assert page.locator("img[alt=picture]").evaluate("image => image.naturalWidth") == 40
        for field, value, api in [
            ("#knn-q2", "1.5", "grade"),
            ("#knn-q2-comment", f"Good. {SCRIPT}", "comment"),
        ]:
            with page.expect_response(f"**/api/{api}/*"):
                page.fill(field, value)
                page.locator(field).blur()
        assert page.evaluate("window.ran") is None and not page.locator("a[href^=javascript]").count()

        page.goto(f"{address}/formgrader/manage_submissions/{A}")
        row = page.locator("#main-table tr", has_text="student01").inner_text()
        assert f"{before + 0.75:g} / {room.max_score:g}" in row and page.evaluate("window.ran") is None

        room.grade("--force")
        page.goto((room.root / "feedback/student01" / A / "feedback.html").as_uri())
        assert f"Good. {SCRIPT}" in page.locator(".comment").inner_text()
        assert not page.locator("script, img, a").count()

    entry = room.export()["student01"]
    assert entry["score"] == before + 0.75
    assert (entry["questions"][1]["score"], entry["questions"][1]["comment"]) == (1.5, f"Good. {SCRIPT}")
