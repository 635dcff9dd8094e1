"""A saved `CaptioningRNN`: parameters, vocabulary, the scaling of its features and the width of its beam."""

from dataclasses import dataclass

import numpy as np

from cs231n_lib import workspace
from cs231n_lib.captioning.bleu import corpus_bleu
from cs231n_lib.captioning.decoding import write_captions
from cs231n_lib.captioning.quality import mismatch
from cs231n_lib.captioning.scaling import Scaling
from cs231n_lib.classifiers.rnn import CaptioningRNN
from cs231n_lib.coco_utils import load_split
from cs231n_lib.rnn_layers.cells import BLOCKS
from cs231n_lib.saved.format import SAVE_AGAIN, BadModel, SavedModel, save
from cs231n_lib.saved.scoring import source_of

MAX_WIDTH = 5
MAX_WORDS = 10_000
MAX_HIDDEN = 1_024
MAX_PARAMETERS = 5_000_000
SPECIAL = {"<NULL>", "<START>", "<END>"}
# Captions must score this many times higher on their own photos than on other photos.
MIN_GAIN = 1.3
# A gain this large over a sample of other photos is beyond luck, and saves trying the rest.
CLEAR_GAIN, SAMPLE = 2.2, 250


@dataclass(frozen=True)
class Captioner:
    """All that it takes to turn raw features into captions."""

    network: CaptioningRNN
    scaling: Scaling
    width: int

    def describe(self, features: np.ndarray) -> list[list[str]]:
        if features.shape[1] != len(self.scaling.mean):
            raise BadModel(
                f"The model reads {len(self.scaling.mean):,} features, but these photos have "
                f"{features.shape[1]:,}. Train it on the assignment's own data."
            )
        return write_captions(self.network, features, self.scaling, self.width)


def save_captioner(name: str, network: CaptioningRNN, scaling: Scaling, width: int = 3) -> None:
    """Save a trained network as models/NAME.npz, with the scaling of its inputs and a width of beam."""
    if not isinstance(network, CaptioningRNN):
        raise BadModel(f"Only a CaptioningRNN can be saved as a captioner, not a {type(network).__name__}.")
    config = {"cell_type": network.cell_type, "words": list(network.idx_to_word), "width": int(width)}
    arrays = network.params | {"mean": scaling.mean, "scale": scaling.scale}
    model = SavedModel("captioner", workspace.data_choice(), config, arrays)
    captioner_of(model)  # refuse now what the grader would refuse later
    save(name, model)


def evaluate(model: SavedModel, split: str) -> float:
    """Return BLEU-4. Fluent captions earn some BLEU on any photo, so a model that ignores them is refused."""
    whole, part = source_of(split)
    photos = load_split(whole)
    captions, references = captioner_of(model).describe(photos.features[part]), photos.references[part]
    bleu, shuffled = corpus_bleu(captions, references), mismatch(captions)
    if bleu > CLEAR_GAIN * corpus_bleu(shuffled[:SAMPLE], references[:SAMPLE]) > 0:
        return bleu
    by_chance = corpus_bleu(shuffled, references)
    if 0 < bleu < MIN_GAIN * by_chance:
        raise BadModel(
            f"The captions hardly depend on the photos. BLEU-4 is {100 * bleu:.1f}, and "
            f"{100 * by_chance:.1f} with the photos shuffled. Train for longer, and save the same scaling."
        )
    return bleu


def captioner_of(model: SavedModel) -> Captioner:
    """Rebuild the captioner from a file's contents, or raise BadModel."""
    cell_type = model.choice("cell_type", tuple(BLOCKS))
    width = model.integer("width", 1, MAX_WIDTH)
    words = _words(model)
    V, W = model.array("W_embed", (len(words), None)).shape
    D, H = model.array("W_proj", (None, None)).shape
    columns = BLOCKS[cell_type] * H
    shapes = {"W_proj": (D, H), "b_proj": (H,), "W_embed": (V, W), "W_vocab": (H, V), "b_vocab": (V,)}
    shapes |= {"Wx": (W, columns), "Wh": (H, columns), "b": (columns,)}
    params = {name: model.array(name, shape) for name, shape in shapes.items()}
    size = sum(array.size for array in params.values())
    if size > MAX_PARAMETERS or max(W, H) > MAX_HIDDEN:
        raise BadModel(
            f"The model has {size:,} parameters, {H:,} hidden units and word vectors of {W:,}. "
            f"The limits are {MAX_PARAMETERS:,}, {MAX_HIDDEN:,} and {MAX_HIDDEN:,}. Train a smaller one."
        )
    # The sizes are those of the parameters that replace its own.
    network = CaptioningRNN({word: index for index, word in enumerate(words)}, 1, 1, 1, cell_type)
    network.params = params
    return Captioner(network, Scaling(model.array("mean", (D,)), model.array("scale", (D,))), width)


def _words(model: SavedModel) -> list[str]:
    words = model.config.get("words")
    fewest = len(SPECIAL) + MAX_WIDTH
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise BadModel(f"The model's vocabulary is not a list of words. {SAVE_AGAIN}")
    if not fewest <= len(set(words)) == len(words) <= MAX_WORDS or not SPECIAL.issubset(words):
        raise BadModel(
            f"The model's vocabulary must have {fewest} to {MAX_WORDS:,} different words, among them <NULL>, "
            "<START> and <END>."
        )
    return words
