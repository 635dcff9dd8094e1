from tests.browser import TOKEN, jupyter, needs_chromium, open_page
from tests.working import edit

SVM = "cs231n_lib/classifiers/linear_svm.py"


@needs_chromium
def test_a_student_sees_a_hint_mends_the_file_and_passes_in_the_same_kernel(solved, tmp_path):
    edit(solved / SVM, "dW[:, y[i]] -= X[i]", "pass  # the true class")
    with (
        jupyter("jupyterlab", solved, tmp_path) as address,
        open_page(address, viewport={"width": 1300, "height": 6000}) as page,
    ):

        def kernels():
            return [
                kernel["id"] for kernel in page.request.get(f"{address}/api/kernels?token={TOKEN}").json()
            ]

        def run_cell(text):
            cell = page.locator(".jp-CodeCell", has=page.locator(".cm-content", has_text=text)).first
            cell.locator(".cm-content").click()
            page.keyboard.press("Control+Enter")
            return cell

        page.goto(f"{address}/lab/tree/2_svm.ipynb?token={TOKEN}")
        page.get_by_text("| Idle").wait_for()
        run_cell("%load_ext autograder")
        cell = run_cell('check("svm_loss_naive")')
        cell.get_by_text("Hint.").wait_for()
        assert "svm_loss_naive: failed" in cell.inner_text()
        assert "true class" in cell.inner_text()
        cell.screenshot(path=tmp_path / "hint.png")
        before = kernels()

        edit(solved / SVM, "pass  # the true class", "dW[:, y[i]] -= X[i]")
        run_cell('check("svm_loss_naive")').get_by_text("svm_loss_naive: passed").wait_for()
        assert kernels() == before and len(before) == 1
