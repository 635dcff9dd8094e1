"""Update rules: how one array of weights moves, given its gradient.

Every rule is called as `next_w, config = rule(w, dw, config)`. The dict `config` holds the rule's settings
and whatever it remembers from step to step, so each array of weights needs a dict of its own. A rule may
change `w` in place, but not `dw`.
"""

from cs231n_lib.lazy import exports

__getattr__, __all__ = exports(
    __name__,
    {
        "plain": ["sgd"],
        "momentum": ["sgd_momentum", "sgd_nesterov"],
        "adaptive": ["adagrad", "rmsprop", "adam"],
    },
)
