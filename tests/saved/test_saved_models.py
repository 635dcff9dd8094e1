import contextlib
import io
import json
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cs231n_lib import features, workspace
from cs231n_lib.classifiers.linear_classifier import Softmax
from cs231n_lib.classifiers.neural_net import TwoLayerNet
from cs231n_lib.data import images as image_source
from cs231n_lib.data import load_images
from cs231n_lib.saved import format, score
from cs231n_lib.saved.accuracy import accuracy
from cs231n_lib.saved.format import BadModel, SavedModel, load, save
from cs231n_lib.saved.linear import save_linear
from cs231n_lib.saved.pipeline import Pipeline
from cs231n_lib.saved.two_layer import MAX_HIDDEN, save_two_layer

KINDS = ("linear", "two_layer")
HEADER = {
    "format": 1,
    "kind": "linear",
    "dataset": "shapes",
    "config": {"features": "hog_colour", "bias_column": False},
}
ARRAYS = {"W": np.ones((154, 10)), "mean": np.zeros(154), "scale": np.ones(154)}


@pytest.fixture(scope="module", autouse=True)
def choose_shapes():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CS231N_DATASET", "shapes")
        yield


@pytest.fixture
def models(tmp_path, monkeypatch):
    monkeypatch.setattr(workspace, "MODELS", tmp_path / "models")
    return workspace.MODELS


def write(path, header=HEADER, writer=np.savez, **changes):
    """A file written without the library's checks."""
    arrays = {name: array for name, array in (ARRAYS | changes).items() if array is not None}
    writer(path, __header__=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
    return path


def fitted(kind, whiten, bias_column):
    images, labels = load_images("train", 2500)
    rows = Pipeline(features=kind)(images)
    whitening = np.random.default_rng(0).normal(0, rows.shape[1] ** -0.5, (rows.shape[1], 90))
    pipeline = Pipeline(
        features=kind,
        mean=rows.mean(axis=0),
        scale=rows.std(axis=0),
        whitening=whitening if whiten else None,
        bias_column=bias_column,
    )
    return pipeline, pipeline(images), labels


@pytest.mark.parametrize(
    "steps", [("pixels", False, True), ("pixels", True, False), ("hog_colour", True, True)], ids=str
)
def test_a_saved_classifier_scores_what_it_did_in_memory(models, steps):
    pipeline, X, y = fitted(*steps)
    np.random.seed(0)
    linear, net = Softmax(), TwoLayerNet(pipeline.width, 12, 10, std=0.05, dtype=np.float32)
    linear.train(X, y, 0.02, num_iters=200)
    net.train(X, y, X[:1], y[:1], 0.2, num_iters=200)
    save_linear("a", linear, pipeline)
    save_two_layer("b", net, pipeline)
    images, labels = load_images("val")
    for name, classifier in {"a": linear, "b": net}.items():
        expected = np.mean(classifier.predict(pipeline(images)) == labels)
        assert expected > 0.2
        assert score(models / f"{name}.npz", "val", KINDS) == pytest.approx(expected, abs=0.002)


def test_the_pipeline_applies_its_steps_in_order():
    images, rng = load_images("val", 3)[0], np.random.default_rng(0)
    mean, matrix = rng.random((32, 32, 3)), rng.standard_normal((3072, 2))
    rows = Pipeline(mean=mean, scale=50, whitening=matrix, bias_column=True)(images)
    expected = [[*((image - mean).ravel() / 50 @ matrix), 1] for image in images]
    np.testing.assert_allclose(rows, expected, atol=1e-2)
    assert rows.dtype == np.float32


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"features": "hog"}, "'pixels' or 'hog_colour'"),
        ({"mean": np.zeros(3073)}, "mean has 3,073 values"),
        ({"scale": 0.0}, "holds a zero"),
        ({"whitening": np.eye(154)}, "whitening has shape"),
    ],
)
def test_a_faulty_pipeline_is_explained(settings, message):
    with pytest.raises(ValueError, match=message):
        Pipeline(**settings)


def test_only_the_last_2000_images_are_scored(monkeypatch):
    labels = np.r_[np.zeros(3000, int), np.ones(1500, int), np.zeros(500, int)]
    monkeypatch.setattr(image_source.shapes, "load", lambda split: (np.zeros((5000, 1)), labels))
    assert accuracy(lambda images: np.ones(len(images)), "test", batch_size=300) == 0.75
    with pytest.raises(ValueError, match="predicted labels have shape"):
        accuracy(lambda images: np.ones((len(images), 1)), "test")


def test_features_of_the_scoring_images_are_computed_once(tmp_path, monkeypatch):
    path = write(tmp_path / "m.npz", W=np.random.default_rng(0).standard_normal((154, 10)))
    first = score(path, "test", KINDS)
    monkeypatch.setattr(features, "hog_colour", pytest.fail)
    assert score(path, "test", KINDS) == first


def test_saving_keeps_every_different_earlier_file(models, capsys):
    for value in (1, 2, 2, 3):
        save("m", SavedModel("k", "shapes", {"value": np.int64(value)}, {"a": np.ones(2)}))
    paths = [*sorted((models / "previous").iterdir()), *models.glob("*.*")]
    assert [load(path).config["value"] for path in paths] == [1, 2, 3]
    assert str(models) not in capsys.readouterr().out


def test_arrays_come_back_as_they_were(models):
    arrays = {
        "f": np.arange(6.0).reshape(2, 3).T,
        "i": np.array(4, ">i2"),
        "b": np.eye(2) > 0,
        "e": np.ones(0),
    }
    save("m", SavedModel("k", "real", {"words": ["café"]}, arrays))
    model = load(models / "m.npz")
    assert (model.kind, model.dataset, model.config) == ("k", "real", {"words": ["café"]})
    for name, array in arrays.items():
        np.testing.assert_array_equal(model.arrays[name], array, strict=True)


def test_what_could_not_be_scored_is_not_saved_over_a_good_file(models):
    classifier, pipeline = Softmax(), Pipeline(bias_column=True)
    with pytest.raises(BadModel, match="Train one first"):
        save_linear("m", classifier, pipeline)
    classifier.W = np.ones((3073, 10))
    save_linear("m", classifier, pipeline)
    before = (models / "m.npz").read_bytes()
    with pytest.raises(BadModel, match=r"shape \(3073, 10\), expected \(3072, 10\)"):
        save_linear("m", classifier, Pipeline())
    with pytest.raises(BadModel, match="limit is 4,096"):
        save_two_layer("m", TwoLayerNet(154, MAX_HIDDEN + 1, 10), Pipeline(features="hog_colour"))
    with pytest.raises(ValueError, match="Name the model"):
        save_linear("../m", classifier, pipeline)
    classifier.W[5, 5] = np.nan
    with pytest.raises(BadModel, match="diverged"):
        save_linear("m", classifier, pipeline)
    assert [path.read_bytes() for path in models.rglob("*")] == [before]


@pytest.mark.parametrize(
    ("header", "changes", "message"),
    [
        ({"format": 2}, {}, "not in version 1"),
        ({"kind": "format"}, {}, "another kind"),
        ({"kind": "two_layer"}, {}, "no array W1"),
        ({"dataset": "real"}, {}, "trained on the real data"),
        ({"config": []}, {}, "damaged"),
        ({"config": {"features": "colour"}}, {}, "features must be one of"),
        ({"config": {"notes": "x" * 1_000_000}}, {}, "limit is 1,000,000"),
        ({}, {"W": None}, "no array W"),
        ({}, {"W": np.ones((154, 11))}, "has shape"),
        ({}, {"W": np.full((154, 10), 1e300)}, "diverged"),
        ({}, {"W": np.array([{}], object)}, "plain numbers"),
        ({}, {"scale": np.zeros(154)}, "holds a zero"),
        ({}, {"whitening": np.ones((154, 155))}, "whitening has shape"),
        ({}, {f"extra{k}": np.ones(1) for k in range(1000)}, "limit is 1,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_fault_of_a_file_is_named(tmp_path, header, changes, message):
    with pytest.raises(BadModel, match=message):
        score(write(tmp_path / "m.npz", HEADER | header, **changes), "val", KINDS)


def test_a_missing_file_says_what_to_do(tmp_path):
    with pytest.raises(BadModel, match="no models/svm.npz. Run the notebook"):
        score(tmp_path / "svm.npz", "val", KINDS)


def test_the_size_limit_counts_unpacked_bytes(tmp_path, monkeypatch):
    path = write(tmp_path / "m.npz", writer=np.savez_compressed, padding=np.zeros(100_000))
    assert load(path).arrays["padding"].size == 100_000
    monkeypatch.setattr(format, "MAX_BYTES", 10 * path.stat().st_size)
    with pytest.raises(BadModel, match="bytes, and the limit"):
        load(path)


def test_an_array_that_only_claims_to_be_huge_allocates_nothing(tmp_path):
    claim = io.BytesIO()
    np.lib.format.write_array_header_1_0(claim, {"descr": "<f8", "fortran_order": False, "shape": (10**12,)})
    with zipfile.ZipFile(write(tmp_path / "m.npz"), "a") as archive:
        archive.writestr("huge.npy", claim.getvalue())
    with pytest.raises(BadModel, match="damaged"):
        load(tmp_path / "m.npz")


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=4,
)


@given(key=st.sampled_from([*HEADER, *HEADER["config"]]), value=JSON)
def test_any_header_gives_a_score_or_a_bad_model(tmp_path_factory, key, value):
    change = {key: value} if key in HEADER else {"config": HEADER["config"] | {key: value}}
    path = write(tmp_path_factory.getbasetemp() / "header.npz", HEADER | change)
    with contextlib.suppress(BadModel):
        assert 0 <= score(path, "val", KINDS) <= 1


@given(place=st.integers(-400, 600), noise=st.binary(min_size=1, max_size=6), cut=st.booleans())
def test_damaged_bytes_never_give_other_weights(tmp_path_factory, place, noise, cut):
    path = write(tmp_path_factory.getbasetemp() / "bytes.npz")
    data = path.read_bytes()
    path.write_bytes(data[:place] + noise + (b"" if cut else data[place:][len(noise) :]))
    with contextlib.suppress(BadModel):
        np.testing.assert_array_equal(load(path).array("W", (154, 10)), ARRAYS["W"])
