def decoder_block_forward(x, memory, p, num_heads):
    tape = {"p": p}
    for stage, names in [(1, SELF), (2, CROSS), (3, ())]:
        z, tape["norm", stage] = norm_forward(x, p[f"gamma{stage}"], p[f"beta{stage}"])
        if names:
            source, mask = (z, causal_mask(x.shape[1])) if stage == 1 else (memory, None)
            change, weights, tape[stage] = multi_head_attention_forward(
                z, source, *map(p.get, names), num_heads=num_heads, mask=mask
            )
        else:
            hidden = (z @ p["W_up"] + p["b_up"]).clip(0)
            change, tape[stage] = hidden @ p["W_down"] + p["b_down"], (z, hidden)
        x = x + change
    return x, weights, tape


def decoder_block_backward(dout, cache):
    p, (z, hidden) = cache["p"], cache[3]
    dhidden = np.where(hidden > 0, dout @ p["W_down"].T, 0)
    grads = {"W_down": np.einsum("nth,ntd->hd", hidden, dout), "b_down": dout.sum((0, 1))}
    grads |= {"W_up": np.einsum("ntd,nth->dh", z, dhidden), "b_up": dhidden.sum((0, 1))}

    def through_norm(dz, stage):
        dx, grads[f"gamma{stage}"], grads[f"beta{stage}"] = norm_backward(dz, cache["norm", stage])
        return dx

    dx = dout + through_norm(dhidden @ p["W_up"].T, 3)
    dz, dmemory, *cross = multi_head_attention_backward(dx, cache[2])
    dx += through_norm(dz, 2)
    dz, dsource, *own = multi_head_attention_backward(dx, cache[1])
    grads.update(zip(SELF + CROSS, own + cross, strict=True))
    return dx + through_norm(dz + dsource, 1), dmemory, grads
