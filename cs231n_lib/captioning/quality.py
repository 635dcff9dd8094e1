"""How good a set of captions is, and how much of that it owes to the photos."""

from cs231n_lib.captioning.bleu import corpus_bleu

Captions = list[list[str]]


def mismatch(captions: Captions) -> Captions:
    """Hand each photo another photo's caption, as if the photos had been shuffled before captioning."""
    half = len(captions) // 2
    return captions[half:] + captions[:half]


def bleu_table(rows: dict[str, Captions], references: list[Captions]) -> str:
    """Return a table of BLEU-1 to BLEU-4, out of 100, and the mean length of each named set of captions."""
    width = max(map(len, rows))
    lines = [" " * width + "  BLEU-1  BLEU-2  BLEU-3  BLEU-4   words"]
    for name, captions in rows.items():
        figures = [100 * corpus_bleu(captions, references, n) for n in (1, 2, 3, 4)]
        figures.append(sum(map(len, captions)) / len(captions))
        lines.append(name.ljust(width) + "".join(f"{figure:8.1f}" for figure in figures))
    return "\n".join(lines)
