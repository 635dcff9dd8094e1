import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from cs231n_lib.coco_utils import (
    decode_captions,
    describe_photo,
    load_coco_data,
    sample_coco_minibatch,
    tokenize,
)
from cs231n_lib.data.captions.words import MAX_WORDS, common_words, encode_captions
from cs231n_lib.data.scenes import scene_attributes
from cs231n_lib.visualization import fit_linear_head


@pytest.fixture(scope="module")
def data():
    return load_coco_data("shapes")


def test_each_caption_points_at_its_scene(data):
    for row in (0, 7, -1):
        words = decode_captions(data["train_captions"][row], data["idx_to_word"]).split()
        assert (words[0], words[-1]) == ("<START>", "<END>")
        assert words[1:-1] in data["train_references"][data["train_image_idxs"][row]]
    assert data["val_grids"].shape == (500, 16, 64)
    np.testing.assert_allclose(
        data["val_grids"][[3, 1]].mean(axis=1), data["val_features"][[3, 1]], atol=0.05
    )


@pytest.mark.parametrize("attribute", ["shape", "colour", "size", "position", "background"])
def test_the_features_hold_all_that_the_captions_say(data, attribute):
    labels = scene_attributes("train")[attribute][:3000]
    W, b = fit_linear_head(data["train_features"], labels, labels.max() + 1, 1e-4)
    assert (
        np.mean((data["val_features"] @ W + b).argmax(axis=1) == scene_attributes("val")[attribute][:500])
        > 0.9
    )


def test_a_subset_keeps_the_vocabulary_and_its_minibatches_match(data):
    small = load_coco_data("shapes", max_train=50)
    assert small["idx_to_word"] == data["idx_to_word"] and len(small["train_captions"]) == 50
    captions, features, image_idxs = sample_coco_minibatch(small, 20)
    np.testing.assert_array_equal(features, data["train_features"][image_idxs])
    for text, index in zip(decode_captions(captions, small["idx_to_word"]), image_idxs, strict=True):
        assert text.split()[1:-1] in data["train_references"][index]


def test_a_scene_saved_as_a_photo_gets_the_same_features(data, tmp_path):
    Image.fromarray(data["val_photos"][4]).save(tmp_path / "mine.png")
    described = describe_photo(tmp_path / "mine.png", "shapes")
    np.testing.assert_allclose(described.features, data["val_features"][4], atol=1e-3)


def test_tokenize_keeps_words_whole():
    assert tokenize('A man\'s "T-shirt" , in Zürich .\n') == ["a", "man's", "t-shirt", "in", "zürich"]
    assert tokenize("काला कुत्ता।") == ["काला", "कुत्ता"]


def test_a_large_set_drops_words_used_under_five_times():
    captions = [["rare"]] * 4 + [["enough"]] * 5 + [["a"]] * 6000
    assert common_words(captions) == ["<NULL>", "<START>", "<END>", "<UNK>", "a", "enough"]


@given(st.lists(st.lists(st.sampled_from("abc"), min_size=18, max_size=23) | st.just(["a"]), min_size=1))
def test_only_a_caption_that_was_cut_lacks_its_end(captions):
    words = common_words(captions)
    encoded = encode_captions(captions, {word: index for index, word in enumerate(words)})
    for caption, text in zip(captions, decode_captions(encoded, words), strict=True):
        assert text.split() == ["<START>", *caption[:MAX_WORDS]] + ["<END>"] * (len(caption) <= MAX_WORDS)
