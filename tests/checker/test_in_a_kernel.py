from tests.working import edit, run_cells

SVM = "cs231n_lib/classifiers/linear_svm.py"


def test_a_check_fails_is_debugged_and_passes_in_one_kernel(solved):
    edit(solved / SVM, "dW / N + 2 * reg * W", "dW / N + reg * W * (np.arange(C) > 0) * 2")
    _, failed, fetched, _, passed, reloaded, unknown = run_cells(
        solved,
        "%load_ext autograder\nfrom autograder import check, failing_case\nimport numpy as np",
        'check("svm_loss_naive")',
        """
        case = failing_case("svm_loss_naive")
        np.allclose(case.run()["dW"], case.got["dW"]), np.allclose(case.got["dW"], case.expected["dW"])""",
        f"""
        import pathlib
        path = pathlib.Path({SVM!r})
        path.write_text(path.read_text().replace("(np.arange(C) > 0)", "1"));""",
        'check("svm_loss_naive")',
        'np.allclose(case.run()["dW"], case.expected["dW"])',
        'check("svm")',
    )
    assert [output.output_type for output in failed] == ["display_data", "execute_result"]
    assert "Where dW is wrong" in failed[0].data["text/html"]
    assert "only dW[:, 0] is wrong" in failed[0].data["text/plain"]
    assert 0 < float(failed[1].data["text/plain"]) < float(passed[1].data["text/plain"])
    assert fetched[0].data["text/plain"] == "(True, False)"
    assert "passed" in passed[0].data["text/plain"]
    assert reloaded[0].data["text/plain"] == "True"
    assert (unknown[0].name, unknown[1].data["text/plain"]) == ("stdout", "0.0")


def test_a_crash_spares_the_kernel_and_quoted_code_stays_text(solved):
    edit(solved / SVM, "loss = 0.0", "raise ValueError('<img src=x>')")
    edit(solved / SVM, "rows = np.arange(N)", "import ctypes; ctypes.string_at(0)")
    _, raised, crashed = run_cells(
        solved, "from autograder import check", 'check("svm_loss_naive")', 'check("svm_loss_vectorized")'
    )
    assert "&lt;img" in raised[0].data["text/html"]
    assert "<img" not in raised[0].data["text/html"]
    assert "crashed" in crashed[0].data["text/plain"]
    assert crashed[1].data["text/plain"] == "0.0"
