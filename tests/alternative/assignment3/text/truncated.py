def truncated_bptt(model, streams, window, update):
    losses, state, rest = [], model.zero_state(N=len(streams)), streams
    while rest.shape[1] > 1:
        piece, rest = rest[:, : window + 1], rest[:, window:]
        loss, grads, state = model.loss(x=piece[:, :-1], y=piece[:, 1:], h0=state)
        update(grads)
        losses.append(loss)
    return losses
