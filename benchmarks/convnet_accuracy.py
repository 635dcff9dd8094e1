"""Score a saved ConvNet on every test image, where the grader uses only the last 2,000.

    CS231N_DATASET=real python -m benchmarks.convnet_accuracy [models/convnet.npz]

The notebook 6_train_your_own trains and saves the model.
"""

import argparse
from pathlib import Path

from cs231n_lib import workspace
from cs231n_lib.data import DataError, load_images
from cs231n_lib.saved.convnet import rebuild
from cs231n_lib.saved.format import BadModel, load


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", nargs="?", type=Path, default=workspace.MODELS / "convnet.npz")
    saved = load(parser.parse_args().model)
    if saved.dataset != workspace.data_choice():
        raise SystemExit(f"The model was trained on other data. Set CS231N_DATASET={saved.dataset}.")
    model = rebuild(saved)
    for split in ("val", "test"):
        images, labels = load_images(split)
        accuracy = (model.predict(images) == labels).mean()
        print(f"{split}: {accuracy:.2%} of {len(labels):,} images ({saved.dataset})")


if __name__ == "__main__":
    try:
        main()
    except (BadModel, DataError) as error:
        raise SystemExit(str(error)) from None
