"""Print BLEU-1 to BLEU-4 of a saved captioner on the test split, and the same with the photos shuffled.

    CS231N_DATASET=real python -m benchmarks.caption_quality [models/captioner.npz]

The notebook 3_captioning trains and saves the model.
"""

import argparse
from pathlib import Path

from cs231n_lib import workspace
from cs231n_lib.captioning.quality import bleu_table, mismatch
from cs231n_lib.coco_utils import load_split
from cs231n_lib.data import DataError
from cs231n_lib.saved.captioner import captioner_of
from cs231n_lib.saved.format import BadModel, load


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", nargs="?", type=Path, default=workspace.MODELS / "captioner.npz")
    saved = load(parser.parse_args().model)
    if saved.dataset != workspace.data_choice():
        raise SystemExit(f"The model was trained on other data. Set CS231N_DATASET={saved.dataset}.")
    captioner, test = captioner_of(saved), load_split("test")
    captions = captioner.describe(test.features)
    print(f"{test.name}: {len(captions):,} test photos, beam of {captioner.width}")
    print(bleu_table({"own photos": captions, "photos shuffled": mismatch(captions)}, test.references))


if __name__ == "__main__":
    try:
        main()
    except (BadModel, DataError) as error:
        raise SystemExit(str(error)) from None
