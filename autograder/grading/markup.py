"""Markdown from anyone, as HTML that can run nothing and fetch nothing."""

import re
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup

MATH = re.compile(r"\$\$[^$]+\$\$|\$[^$]+\$")


def _keep_math(state: StateInline, silent: bool) -> bool:
    """Pass TeX through as text, so that its underscores and stars do not become emphasis."""
    match = MATH.match(state.src, state.pos, state.posMax)
    if match:
        if not silent:
            state.pending += match[0]
        state.pos = match.end()
    return bool(match)


_PARSER = MarkdownIt("js-default").disable(["link", "image", "autolink", "reference"])
_PARSER.inline.ruler.before("escape", "math", _keep_math)


@lru_cache(maxsize=256)
def to_html(text: str) -> Markup:
    """Render emphasis, lists, tables and code. Tags, links and image addresses stay as they were typed."""
    return Markup(_PARSER.render(text))
