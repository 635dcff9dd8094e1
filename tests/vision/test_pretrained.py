import subprocess
import sys

import numpy as np
import pytest

from cs231n_lib import workspace
from cs231n_lib.data import DataError, shapes
from cs231n_lib.data.resnet18 import weights_path
from cs231n_lib.pretrained import load_pretrained, load_scene_net
from cs231n_lib.pretrained.resnet import build_resnet18


@pytest.fixture(scope="module")
def resnet(resnet_tensors):
    return build_resnet18(resnet_tensors)


@pytest.mark.parametrize("shape", [(2, 3, 64, 64), (1, 3, 75, 50)])
def test_resnet_agrees_with_pytorch(resnet, resnet_tensors, shape):
    pytest.importorskip("torch")
    from benchmarks.resnet import torch_gradient

    rng = np.random.default_rng(1)
    X, dscores = rng.standard_normal(shape), rng.standard_normal((shape[0], 1000))
    scores, cache = resnet.forward(X)
    expected_scores, expected_dX = torch_gradient(resnet_tensors, X, dscores)
    np.testing.assert_allclose(scores, expected_scores, atol=1e-10)
    assert np.abs(expected_dX).max() > 0.01
    np.testing.assert_allclose(resnet.backward(dscores, cache), expected_dX, atol=1e-10)


@pytest.mark.parametrize("layer", ["stem", "layer2", "pool", "scores"])
def test_the_gradient_from_a_layer_matches_finite_differences(resnet, layer):
    rng = np.random.default_rng(2)
    X, direction = rng.standard_normal((2, 2, 3, 40, 36))
    out, cache = resnet.forward(X, end=layer)
    dout = rng.standard_normal(out.shape)
    above, below = (resnet.forward(X + h * direction, end=layer)[0] for h in (1e-7, -1e-7))
    slope = np.sum((above - below) * dout) / 2e-7
    assert np.sum(resnet.backward(dout, cache) * direction) == pytest.approx(slope, rel=1e-5)


def test_a_pass_can_be_split_at_a_layer_and_its_cache_reused(resnet):
    X = np.random.default_rng(3).standard_normal((1, 3, 32, 32))
    scores, cache = resnet.forward(X)
    np.testing.assert_array_equal(
        resnet.forward(resnet.forward(X, end="layer2")[0], start="layer3")[0], scores
    )
    np.testing.assert_array_equal(resnet.backward(scores, cache), resnet.backward(scores, cache))


def test_misuse_is_explained(resnet):
    X = np.zeros((1, 3, 32, 32))
    with pytest.raises(ValueError, match="Its layers are stem, layer1"):
        resnet.forward(X, end="conv5")
    with pytest.raises(ValueError, match="comes after"):
        resnet.forward(X, start="layer3", end="layer1")
    with pytest.raises(ValueError, match=r"\(N, 3, H, W\)"):
        resnet.forward(X[0])
    with pytest.raises(ValueError, match=r"shape of the output, \(1, 1000\)"):
        resnet.backward(np.ones(1000), resnet.forward(X)[1])


def test_deprocess_undoes_preprocess_and_clip_keeps_real_images(resnet):
    images = np.random.default_rng(4).integers(0, 256, (2, 9, 9, 3), np.uint8)
    X = resnet.preprocess(images, 9)
    np.testing.assert_array_equal(resnet.deprocess(X), images)
    np.testing.assert_allclose(resnet.clip(X), X)
    np.testing.assert_allclose(resnet.clip(X + 100), resnet.preprocess(np.full_like(images, 255), 9))


def test_grid_cells_go_row_by_row_and_features_are_their_mean(resnet):
    images = np.random.default_rng(5).integers(0, 256, (18, 20, 30, 3), np.uint8)
    maps, _ = resnet.forward(resnet.preprocess(images, 64), end="layer4")
    np.testing.assert_allclose(resnet.grids(images, 64)[:, 1], maps[:, :, 0, 1])
    np.testing.assert_allclose(resnet.features(images, 64), maps.mean(axis=(2, 3)))


def test_real_data_gets_resnet_or_is_told_how_to(cache):
    model = load_pretrained()
    assert (len(model.class_names), model.class_names[207]) == (1000, "golden retriever")
    weights_path().write_bytes(b"cut short")
    with pytest.raises(DataError, match="is damaged"):
        load_pretrained()
    weights_path().unlink()
    with pytest.raises(DataError, match="data fetch resnet18"):
        load_pretrained()


def test_the_committed_scene_net_knows_the_shapes():
    model = load_scene_net()
    images, y = (array[:200] for array in shapes.load("test"))
    scores, _ = model.forward(model.preprocess(images))
    assert np.mean(scores.argmax(axis=1) == y) > 0.95


def test_given_code_loads_no_file_that_students_edit():
    script = """
import sys
from cs231n_lib import coco_utils, pretrained
from cs231n_lib.data import flickr8k
model = pretrained.load_scene_net()
model.backward(*model.forward(model.preprocess(coco_utils.load_split("val", "shapes").photos[:1])))
for name, module in sys.modules.items():
    if name.startswith("cs231n_lib") and "BEGIN SOLUTION" in open(module.__file__, encoding="utf-8").read():
        sys.exit(name)
"""
    subprocess.run([sys.executable, "-c", script], cwd=workspace.ROOT, check=True)
