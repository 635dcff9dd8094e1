"""Beam search, BLEU, and training, saving and scoring a captioner."""

import time
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_limits

from cs231n_lib import workspace
from cs231n_lib.captioning.bleu import corpus_bleu
from cs231n_lib.captioning.decoding import beam_search, to_words, write_captions
from cs231n_lib.captioning.scaling import Scaling
from cs231n_lib.captioning_solver import CaptioningSolver
from cs231n_lib.classifiers import CaptioningRNN
from cs231n_lib.coco_utils import load_coco_data
from cs231n_lib.saved import format, score
from cs231n_lib.saved.captioner import evaluate, save_captioner
from cs231n_lib.solver import one_cycle

sentences = st.lists(st.sampled_from("abc"), max_size=12)


@given(st.lists(st.tuples(sentences, st.lists(sentences.filter(len), min_size=3, max_size=3)), min_size=1))
def test_bleu_agrees_with_sacrebleu(images):
    sacrebleu = pytest.importorskip("sacrebleu")
    candidates, references = map(list, zip(*images, strict=True))
    columns = [[" ".join(truths[k]) for truths in references] for k in range(3)]
    for n in (1, 2, 3, 4):
        metric = sacrebleu.BLEU(tokenize="none", smooth_method="none", max_ngram_order=n)
        theirs = metric.corpus_score([" ".join(words) for words in candidates], columns).score
        assert 100 * corpus_bleu(candidates, references, n) == pytest.approx(theirs)


def random_network(words, seed):
    np.random.seed(seed)
    tokens = ["<NULL>", "<START>", "<END>", *words]
    model = CaptioningRNN({word: k for k, word in enumerate(tokens)}, 3, 4, 5, "lstm", np.float64)
    model.params = {name: np.random.randn(*value.shape) for name, value in model.params.items()}
    model.params["b_vocab"][:3] = -1000, -1000, -1
    return model


@given(st.integers(0, 1000))
def test_a_beam_of_one_is_greedy(seed):
    model, features = random_network("abcde", seed), np.random.randn(6, 3)
    for searched, greedy in zip(beam_search(model, features, 1, 8), model.sample(features, 8), strict=True):
        assert to_words(searched, model.idx_to_word) == to_words(greedy, model.idx_to_word)


@given(st.integers(0, 1000), st.integers(2, 4))
def test_beam_search_matches_a_search_that_keeps_no_state(seed, width):
    model, features = random_network("abc", seed), np.random.randn(2, 3)
    for image, found in zip(features, beam_search(model, features, width, max_length=4), strict=True):
        beam = [(1,)]
        for _ in range(4):
            longer = {old if old[-1] == 2 else (*old, word) for old, word in product(beam, range(2, 6))}
            losses = {caption: model.loss(image[None], np.array([caption]))[0] for caption in longer}
            beam = sorted(losses, key=losses.get)[:width]
        assert tuple(found[found != 0]) == beam[0][1:]


def test_captions_never_hold_the_unknown_word():
    model = random_network(["<UNK>", "a", "b"], 0)
    model.params["b_vocab"][2:4] = -50, 50
    captions = write_captions(model, np.random.randn(101, 3), np.asarray, width=2)
    assert len(captions) == 101 and all(len(words) == 20 and "<UNK>" not in words for words in captions)
    with pytest.raises(ValueError, match="width"):
        beam_search(model, np.zeros((1, 3)), 0)


@pytest.fixture(scope="module")
def data():
    return load_coco_data("shapes", max_train=4000)


def train(data, scaling):
    np.random.seed(0)
    model = CaptioningRNN(data["word_to_idx"], len(scaling.mean), 16, 48, "lstm")
    settings = {"optim_config": {"learning_rate": 0.03}, "schedule": one_cycle(0.1), "batch_size": 32}
    settings |= {"num_epochs": 2, "num_val_samples": 50, "feature_keep_ratio": 0.9, "verbose": False}
    CaptioningSolver(model, data, update_rule="adam", preprocess=scaling, **settings).train()
    return model


@pytest.fixture(scope="module")
def trained(data):
    scaling = Scaling.fit(data["train_features"])
    return train(data, scaling), scaling


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(workspace, "MODELS", tmp_path)
    monkeypatch.setenv("CS231N_DATASET", "shapes")
    return tmp_path / "captioner.npz"


def test_an_epoch_has_each_caption_once_beside_its_own_image(data):
    model = CaptioningRNN(data["word_to_idx"], 64, 2, 2)
    batches = list(CaptioningSolver(model, data, batch_size=250).batches())
    assert all(captions[:, -1].any() for _, captions in batches)

    def pairs(features, captions):
        return [(f.tobytes(), c[c != 0].tobytes()) for f, c in zip(features, captions, strict=True)]

    whole = pairs(data["train_features"][data["train_image_idxs"]], data["train_captions"])
    assert sorted(pair for batch in batches for pair in pairs(*batch)) == sorted(whole)


def test_sharing_a_batch_between_cores_changes_no_gradient(data, monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    sizes = []

    class KeepsItsBatch(CaptioningRNN):
        def loss(self, features, captions):
            self.batch = features, captions
            sizes.append(len(features))
            time.sleep(0.02)  # long enough for another thread to do the same
            return super().loss(*self.batch)

    model = KeepsItsBatch(data["word_to_idx"], 64, 32, 128, "lstm", np.float64)
    solver = CaptioningSolver(model, data, batch_size=100)
    batch = next(solver.batches())
    with threadpool_limits(3, "blas"):
        loss, grads = solver.loss_and_grads(*batch)
    assert sorted(sizes) == [33, 33, 34]
    whole_loss, whole_grads = model.loss(*batch)
    assert loss == pytest.approx(whole_loss, rel=1e-12)
    for name, gradient in whole_grads.items():
        np.testing.assert_allclose(grads[name], gradient, atol=1e-12)


def test_a_saved_captioner_scores_as_it_did_in_memory(data, trained, path):
    model, scaling = trained
    save_captioner("captioner", model, scaling, width=2)
    bleu = corpus_bleu(write_captions(model, data["val_features"], scaling, 2), data["val_references"])
    assert score(path, "val", ["captioner"]) == bleu > 0.4


@pytest.mark.parametrize("noise", [0, 1], ids=["one caption for all", "captions that vary at random"])
def test_a_fluent_model_that_ignores_the_image_earns_nothing(data, trained, path, noise):
    model, scaling = trained
    if noise:  # trained with each caption beside the wrong scene
        model = train(data | {"train_image_idxs": np.roll(data["train_image_idxs"], 100)}, scaling)
    save_captioner("captioner", model, Scaling(scaling.mean, noise * scaling.scale), width=1)
    with pytest.raises(format.BadModel, match="hardly depend on the photos"):
        score(path, "val", ["captioner"])


@pytest.mark.parametrize(
    ("config", "arrays", "message"),
    [
        ({"width": 50}, {}, "width must be"),
        ({"cell_type": "gru"}, {}, "cell_type must be"),
        ({"words": None}, {}, "not a list of words"),
        ({"words": ["<NULL>", "<START>", "<END>", *"aaaaaa"]}, {}, "different words"),
        ({"words": list("abcdefghij")}, {}, "among them <NULL>"),
        ({}, {"Wh": np.zeros((3, 3))}, "Wh has shape"),
        ({}, {"W_proj": np.ones((7, 48)), "mean": np.ones(7), "scale": np.ones(7)}, "reads 7 features"),
    ],
)
def test_faulty_files_are_refused_with_a_reason(trained, path, config, arrays, message):
    save_captioner("captioner", *trained)
    saved = format.load(path)
    with pytest.raises(format.BadModel, match=message):
        evaluate(replace(saved, config=saved.config | config, arrays=saved.arrays | arrays), "val")


def test_a_model_that_overflows_scores_nothing(trained, path):
    save_captioner("captioner", *trained)
    saved = format.load(path)
    format.save(
        "captioner", replace(saved, arrays={k: np.full_like(v, 3e38) for k, v in saved.arrays.items()})
    )
    assert score(path, "val", ["captioner"]) == 0


def test_an_oversized_model_is_refused_before_it_replaces_a_good_one(data, trained, path):
    save_captioner("captioner", *trained)
    good = path.read_bytes()
    with pytest.raises(format.BadModel, match="Train a smaller one"):
        save_captioner("captioner", CaptioningRNN(data["word_to_idx"], 64, 2, 1025), trained[1])
    assert path.read_bytes() == good
