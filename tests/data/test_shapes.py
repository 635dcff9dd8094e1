import hashlib

import numpy as np
import pytest

from cs231n_lib.classifiers.k_nearest_neighbor import KNearestNeighbor
from cs231n_lib.classifiers.linear_classifier import Softmax
from cs231n_lib.classifiers.neural_net import TwoLayerNet
from cs231n_lib.data import DataError, class_names, load_images, shapes
from cs231n_lib.data.fetch import fetch
from cs231n_lib.data.painting import paint
from cs231n_lib.data.scenes import ATTRIBUTES, scene_attributes, scene_captions
from cs231n_lib.data_utils import get_CIFAR10_data
from cs231n_lib.saved.pipeline import Pipeline


@pytest.fixture(autouse=True)
def choose_shapes(monkeypatch):
    monkeypatch.setenv("CS231N_DATASET", "shapes")


def test_the_pictures_are_those_of_their_version():
    """If they must change, raise the version in shapes.NAME too, or old caches will go on being used."""
    labels = scene_attributes("val")["shape"].astype(np.uint8)
    digest = hashlib.sha256(paint("val").tobytes() + labels.tobytes()).hexdigest()
    assert (shapes.NAME, digest[:32]) == ("shapes-v1", "a191acc53b60f88f70e19b367df664f9")


def test_the_splits_are_balanced_and_share_no_image():
    seen = set()
    for split, count in {"train": 10_000, "val": 1_000, "test": 2_000}.items():
        images, labels = load_images(split)
        assert (images.shape, images.dtype, labels.dtype) == ((count, 32, 32, 3), np.uint8, np.int64)
        assert np.all(abs(np.bincount(labels) / count - 0.1) < 0.03)
        seen.update(image.tobytes() for image in images)
    assert len(seen) == 13_000
    assert len(class_names()) == 10


def test_changing_loaded_images_changes_no_later_load():
    images, labels = load_images("val", 3)
    before = images.copy(), labels.copy()
    images[:], labels[:] = 0, 0
    np.testing.assert_equal(load_images("val", 3), before)


@pytest.mark.parametrize(
    ("split", "count", "message"),
    [("validation", 1, "'train', 'val' or 'test'"), ("val", 1001, "has 1,000 images"), ("val", -1, "but -1")],
)
def test_bad_requests_are_explained(split, count, message):
    with pytest.raises(ValueError, match=message):
        load_images(split, count)


def test_fetching_takes_no_file(tmp_path):
    assert (fetch("shapes") / "train.npy").exists()
    with pytest.raises(DataError, match="Leave out the path"):
        fetch("shapes", [tmp_path])


def test_captions_differ_and_name_only_what_is_there():
    scenes = scene_attributes("val")
    for index, captions in enumerate(scene_captions("val")):
        assert len(set(captions)) == 5
        for name, values in ATTRIBUTES.items():
            assert set(" ".join(captions).split()) & set(values) <= {values[scenes[name][index]]}
        assert all(ATTRIBUTES["shape"][scenes["shape"][index]] in caption.split() for caption in captions)
        assert not any(" a o" in f" {caption}" for caption in captions)


def test_attributes_describe_the_pixels():
    images, scenes = load_images("train")[0], scene_attributes("train")

    def mean_of(attribute, value):
        return images[scenes[attribute] == ATTRIBUTES[attribute].index(value)].mean(axis=0)

    assert mean_of("position", "left")[:, :16].mean() > mean_of("position", "left")[:, 16:].mean() + 5
    assert mean_of("position", "top")[:16].mean() > mean_of("position", "top")[16:].mean() + 5
    assert mean_of("size", "large").mean() > mean_of("size", "small").mean() + 5
    assert [mean_of("colour", colour)[16, 16].argmax() for colour in ("red", "green", "blue")] == [0, 1, 2]
    assert [mean_of("background", colour)[0, 0].argmax() for colour in ("brown", "navy")] == [0, 2]


def test_better_classifiers_do_better():
    (images, y), (val_images, y_val) = load_images("train"), load_images("val")
    pipeline = Pipeline(mean=images.mean(axis=0), scale=64.0, bias_column=True)
    X, X_val = pipeline(images), pipeline(val_images)
    np.random.seed(0)
    neighbours, linear = KNearestNeighbor(), Softmax()
    net = TwoLayerNet(pipeline.width, 64, 10, std=0.01, dtype=np.float32)
    neighbours.train(X, y)
    for rate in (0.03, 0.005):
        linear.train(X, y, rate, reg=1e-3, num_iters=300)
    net.train(X, y, X_val[:1], y_val[:1], 0.15, 0.85, reg=0.0, num_iters=800, batch_size=128)
    predictions = neighbours.predict(X_val, k=20), linear.predict(X_val), net.predict(X_val)
    accuracies = [0.1, *(np.mean(predicted == y_val) for predicted in predictions)]
    assert np.all(np.diff(accuracies) > 0.05), accuracies


def test_the_solver_dictionary_is_centred_on_the_training_mean():
    data = get_CIFAR10_data(num_training=50, num_validation=7, num_test=3)
    assert (data["X_val"].shape, data["X_test"].dtype, data["y_test"].shape) == (
        (7, 3, 32, 32),
        np.float32,
        (3,),
    )
    np.testing.assert_allclose(data["X_train"].mean(axis=0), 0, atol=1e-3)
    plain = get_CIFAR10_data(50, 7, 3, subtract_mean=False)
    np.testing.assert_allclose(data["X_val"] + data["mean_image"], plain["X_val"], atol=1e-3)
    np.testing.assert_array_equal(plain["X_val"][:, 2], load_images("val", 7)[0][..., 2])
