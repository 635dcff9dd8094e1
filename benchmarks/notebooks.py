"""Run the reference notebooks on real data, and print their time, peak memory and saved models' scores.

    python -m benchmarks.notebooks assignments/assignment1/*.ipynb [--keep FOLDER]

Fetch the data first. The notebooks themselves are not changed; their models go to models/. Linux only.
"""

import argparse
import os
import re
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

PEAK = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("notebooks", nargs="+", type=Path)
    parser.add_argument("--keep", type=Path, help="write the executed notebooks to this folder")
    arguments = parser.parse_args()
    os.environ["CS231N_DATASET"] = "real"
    for path in arguments.notebooks:
        notebook = nbformat.read(path, 4)
        notebook.cells.append(nbformat.v4.new_code_cell(PEAK))
        start = time.perf_counter()
        NotebookClient(notebook, timeout=None, resources={"metadata": {"path": str(path.parent)}}).execute()
        seconds = time.perf_counter() - start
        peak = int(notebook.cells.pop().outputs[0].text) // 1024
        reports = [cell.outputs[0].data for cell in notebook.cells if cell.source.startswith("check(")]
        failed = [report["text/plain"] for report in reports if ": passed" not in report["text/plain"]]
        scores = re.findall(r"Its (.+? is [\d.]+%)", "".join(report["text/html"] for report in reports))
        print(
            f"{path.parent.name}/{path.stem:<22}{seconds:6.0f} s{peak:6d} MB ", *scores, *failed, flush=True
        )
        if arguments.keep:
            arguments.keep.mkdir(parents=True, exist_ok=True)
            nbformat.write(notebook, arguments.keep / path.name)


if __name__ == "__main__":
    main()
