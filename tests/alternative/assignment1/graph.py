def topological_order(graph):
    from graphlib import TopologicalSorter

    # Its CycleError is a ValueError.
    names = TopologicalSorter({node: sources for node, (_, sources) in graph.items()}).static_order()
    return [name for name in names if name in graph]


def graph_forward(graph, inputs):
    check_graph(graph, inputs)
    values, tape = {**inputs}, []

    def value_of(name):
        if name not in values:
            gate, sources = graph[name]
            values[name], kept = gate_forward(gate, [value_of(source) for source in sources])
            tape.append((name, gate, sources, kept))
        return values[name]

    for node in graph:
        value_of(node)
    return values, tape


def graph_backward(dout, cache):
    arriving = {cache[-1][0]: [dout]}
    while cache:
        node, gate, sources, kept = cache.pop()
        for source, part in zip(sources, gate_backward(gate, sum(arriving[node]), kept), strict=True):
            arriving.setdefault(source, []).append(part)
    return {name: sum(parts) for name, parts in arriving.items()}
