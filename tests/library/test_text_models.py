"""Reading text, and the models that learn from it."""

import numpy as np
import pytest

from cs231n_lib.classifiers import CharRNN, SequenceClassifier
from cs231n_lib.solver import Solver
from cs231n_lib.text import corpus
from cs231n_lib.text.memory_task import memory_task
from cs231n_lib.text.training import train_characters
from cs231n_lib.text.truncated import truncated_bptt
from cs231n_lib.text.vocabulary import build_vocabulary
from cs231n_lib.text.writing import draw, write_characters, write_words

ADAM = {"update_rule": "adam", "optim_config": {"learning_rate": 1e-2}, "batch_size": 32, "verbose": False}


@pytest.fixture(autouse=True)
def seeded():
    np.random.seed(0)


def test_windows_add_up_to_the_whole_sequence():
    model = CharRNN(5, 3, 4, dtype=np.float64)
    streams = np.random.randint(5, size=(2, 12))
    whole = model.loss(streams[:, :-1], streams[:, 1:], model.zero_state(2))[0]
    assert sum(truncated_bptt(model, streams, 4, lambda grads: None)) == pytest.approx(whole)


def test_character_model_learns_to_recite():
    text = "the otter met the heron. " * 8
    codes, alphabet = corpus.encode_characters(text)
    model = CharRNN(len(alphabet), 8, 32)
    history = train_characters(model, corpus.cut_into_streams(codes, 2), 130, learning_rate=0.02, max_norm=5)
    assert len(history["loss"]) == len(history["norm"]) == 130
    assert write_characters(model, alphabet, "the o", 45, temperature=0) == text[:50]
    with pytest.raises(ValueError, match="text's characters"):
        write_characters(model, alphabet, "zebra")


def test_word_model_continues_a_text():
    words = corpus.split_words("The otter didn't sleep, and the heron did. " * 8)
    word_to_idx = build_vocabulary(words, 50)
    X, y = corpus.next_word_examples(corpus.encode_words(words, word_to_idx), 3)
    model = SequenceClassifier(len(word_to_idx), len(word_to_idx), 8, 16)
    Solver(model, {"X_train": X, "y_train": y, "X_val": X, "y_val": y}, num_epochs=30, **ADAM).train()
    assert (
        write_words(model, word_to_idx, "The otter didn't", 7) == "the otter didn't sleep, and the heron did."
    )
    with pytest.raises(ValueError, match="lacks 'zebra'"):
        write_words(model, word_to_idx, "the zebra did")


@pytest.mark.parametrize(("cell_type", "low", "high"), [("rnn", 0, 0.5), ("lstm", 0.9, 1)])
def test_only_the_lstm_remembers_thirty_letters(cell_type, low, high):
    model = SequenceClassifier(8, 8, 8, 32, cell_type, forget_bias=4)
    solver = Solver(model, memory_task(30), num_epochs=4, num_train_samples=10, **ADAM)
    solver.train()
    assert low <= solver.best_val_acc <= high


def test_draws_follow_the_softmax_at_a_temperature():
    rng = np.random.default_rng(0)
    drawn = [draw(np.log([1, 4, 9]), 2, rng) for _ in range(6000)]
    np.testing.assert_allclose(np.bincount(drawn) / 6000, [1 / 6, 2 / 6, 3 / 6], atol=0.03)


def test_vocabulary_is_ranked_by_frequency():
    word_to_idx = build_vocabulary(list("cbbaddd"), 4)
    assert word_to_idx == {"<UNK>": 0, "d": 1, "b": 2, "a": 3}
    assert corpus.encode_words(["c", "d"], word_to_idx).tolist() == [0, 1]


def test_a_file_from_another_editor_reads_the_same(tmp_path):
    path = tmp_path / "my café.txt"
    path.write_bytes(corpus.FABLE.read_text(encoding="utf-8").replace("\n", "\r\n").encode("utf-8-sig"))
    assert corpus.read_text(str(path)) == corpus.read_text()


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (None, "There is no file"),
        (b"", "too short"),
        (b"caf\xe9 " * 200, "not UTF-8"),
        (b"word " * 400_001, "over 2 MB"),
    ],
    ids=["missing", "empty", "latin-1", "huge"],
)
def test_unusable_files_are_refused_with_a_reason(tmp_path, contents, message):
    path = tmp_path / "book.txt"
    if contents is not None:
        path.write_bytes(contents)
    with pytest.raises((ValueError, FileNotFoundError), match=message):
        corpus.read_text(path)
