"""Self-contained HTML pages, in which every value is text unless it comes from `markdown`."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from autograder.grading.markup import to_html


def number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


_ENVIRONMENT = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_ENVIRONMENT.filters.update(markdown=to_html, number=number)


def render(template: str, **values: Any) -> str:
    return _ENVIRONMENT.get_template(template).render(values)
