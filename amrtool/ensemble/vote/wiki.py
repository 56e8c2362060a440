"""The vote on `:wiki`, in which only the systems that write it have a say."""

from amrtool.ensemble.vote.tally import Part, Parts, Tally


def links_for(tally: Tally, graph: Parts, threshold: float) -> Parts:
    """Return the best link for each node that enough systems link, under a like name."""
    options: dict[int, list[Part]] = {}
    for link in reversed(tally.each(tally.wiki)):
        options.setdefault(link.source, []).append(link)
    chosen = 0
    for node, links in options.items():
        fitting = [link for link in links if _fits(tally, link, graph)]
        if graph & tally.concepts[node] and sum(link.share for link in fitting) > threshold:
            chosen |= max(fitting, key=lambda link: round(link.share, 9)).bit
    return chosen


def _fits(tally: Tally, link: Part, graph: Parts) -> bool:
    """Whether a system that gave a link gave the entity a word of the name that it has here.

    Where nobody named it, which is suspect, the link needs a majority.
    """
    names = [_name(tally, link.source, b.parts) for b in tally.ballots if b.parts & link.bit]
    if words := _name(tally, link.source, graph):
        return any(name & words for name in names)
    return link.share > 0.5 + 1e-9 and not any(names)


def _name(tally: Tally, node: int, graph: Parts) -> set[str]:
    edges = tally.each(graph & tally.outgoing[node])
    names = (tally.outgoing[edge.target] for edge in edges if edge.relation == ":name")
    return {word.value for name in names for word in tally.each(graph & name) if word.value}
