"""The driver for update rules."""

from typing import Any

import numpy as np

from autograder.checker.library import Code


def take_steps(
    state: tuple[str, ...], code: Code, /, w: np.ndarray, gradients: np.ndarray, config: dict[str, Any] | None
) -> dict[str, Any]:
    """One step for each of `gradients`. `state` names what the rule remembers in its config."""
    for dw in gradients:
        w, config = code.unpack(code.target(w, dw, config), "next_w", "config").values()
    remembered = config if isinstance(config, dict) else {}
    return {"next_w": w} | {f"config[{key!r}]": remembered.get(key) for key in state}
