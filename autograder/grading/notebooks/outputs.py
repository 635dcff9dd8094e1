"""Keeps a student's figures and printed text, within limits, and drops whatever a browser would run."""

import base64
import re
import string
from dataclasses import dataclass
from typing import Any

from autograder.grading.notebooks.reading import Cell, member, text_of, valid_text
from autograder.grading.outline import Json

MAX_TEXT = 20_000  # characters of a cell's source, and of all that it printed
MAX_OUTPUTS = 200  # of one cell
BASE64 = (string.ascii_letters + string.digits + "+/=\r\n").encode()
PASTED = re.compile(r"!\[[^\]\n]{0,200}\]\((?:attachment:[^)\n]{0,300}|data:(image/\w+);base64,([\w+/=]*))\)")


@dataclass
class Budget:
    """The room that is left for one notebook's pictures, in base64 characters."""

    left: int = 16_000_000


def shorten(text: str, limit: int = MAX_TEXT) -> str:
    if len(text) <= limit:
        return text
    half = limit // 2
    return f"{text[:half]}\n[{len(text) - 2 * half:,} characters left out]\n{text[len(text) - half :]}"


def stream(text: str) -> Json:
    return {"output_type": "stream", "name": "stdout", "text": text}


def image_tag(kind: str, data: str) -> str:
    return f'<img style="max-width:100%" alt="picture" src="data:{kind};base64,{"".join(data.split())}">'


def clean_outputs(outputs: list[Any], budget: Budget) -> list[Json]:
    cleaned: list[Json] = []
    room = MAX_TEXT
    for output in outputs[: 50 * MAX_OUTPUTS]:
        if len(cleaned) == MAX_OUTPUTS:
            return [*cleaned, stream("[further output left out]\n")]
        if picture := _picture(member(output, "data", dict), budget):
            kind, data = picture
            # An SVG can hold scripts, which never run inside an <img>.
            bundle = (
                {kind: data} if kind in ("image/png", "image/jpeg") else {"text/html": image_tag(kind, data)}
            )
            cleaned.append({"output_type": "display_data", "data": bundle, "metadata": {}})
        elif room > 0 and (text := _printed(output)):
            cleaned.append(stream(valid_text(shorten(text, room))))
            room -= len(text)
    return cleaned


def split_pictures(cell: Cell, budget: Budget) -> tuple[str, list[str]]:
    """Return a Markdown cell's text without its pasted pictures, and those as <img> tags."""
    bundles = cell.attachments + [{kind: data} for kind, data in PASTED.findall(cell.source) if kind]
    pictures = [_picture(bundle, budget) for bundle in bundles[:MAX_OUTPUTS] if isinstance(bundle, dict)]
    return PASTED.sub("[picture]", cell.source), [image_tag(*picture) for picture in pictures if picture]


def _picture(bundle: Json, budget: Budget) -> tuple[str, str] | None:
    for kind in ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml"):
        data = text_of(bundle.get(kind))
        if not 0 < len(data) <= budget.left:
            continue
        if kind == "image/svg+xml":
            data = base64.b64encode(valid_text(data).encode()).decode()
        if data.isascii() and not data.encode().translate(None, BASE64):
            budget.left -= len(data)
            return kind, data
    return None


def _printed(output: Any) -> str:
    if not isinstance(output, dict):
        return ""
    if output.get("output_type") == "error":
        return f"{member(output, 'ename', str)}: {member(output, 'evalue', str)}\n"
    return text_of(output.get("text") or member(output, "data", dict).get("text/plain"))
