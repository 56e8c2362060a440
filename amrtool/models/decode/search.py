"""Decoding. A sentence leaves its batch as soon as it is done."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch

from amrtool.models.checkpoint import Model
from amrtool.models.decode.decoder import Decoder, can_stagger, padded
from amrtool.models.decode.drafts import Drafter
from amrtool.models.device import in_batches
from amrtool.models.tokens.linearization import Tokens

# Tokens verified in one pass. A CPU pays for each; a GPU mostly for the pass.
_DRAFT_SIZES = {"cpu": 12, "mps": 24, "cuda": 32}
_IDLE_SHARE = 0.2  # finished rows are cleared out once they are this share of a batch


class Prompt(NamedTuple):
    """`limit` is the most tokens to write. `drafts` are graphs that the output may resemble."""

    source: Tokens
    limit: int
    drafts: Sequence[Tokens] = ()


class Hypothesis(NamedTuple):
    """`tokens` lack the end token. `loss` is the mean over all tokens written."""

    tokens: Tokens
    loss: float
    ended: bool = True

    @property
    def perplexity(self) -> float:
        return math.exp(min(self.loss, 700))


def generate(
    model: Model,
    prompts: Sequence[Prompt],
    beams: int = 1,
    wanted: int = 1,
    accept: Callable[[Hypothesis], bool] = bool,
) -> list[list[Hypothesis]]:
    """Return each prompt's hypotheses, best first. Search stops at `wanted` accepted ones."""

    def work(batch: list[Prompt]) -> list[list[Hypothesis]]:
        if beams > 1:
            return _beam_search(model, batch, beams, wanted, accept)
        return [[hypothesis] for hypothesis in _greedy(model, batch)]

    # A graph has about three tokens for each of its sentence's.
    sizes = [
        beams
        * (len(p.source) + (len(p.drafts[0]) if p.drafts else min(p.limit, 3 * len(p.source))))
        for p in prompts
    ]
    return in_batches(work, prompts, sizes, model.hardware.batch_tokens)


def _greedy(model: Model, prompts: list[Prompt]) -> list[Hypothesis]:
    """Take the likeliest token each time. Drafts save passes, and change no output."""
    end, pad = model.linearizer.end, model.linearizer.pad
    decoder = Decoder(model, [prompt.source for prompt in prompts])
    size = _DRAFT_SIZES[decoder.device.type] if can_stagger(model) or len(prompts) == 1 else 0
    drafters = [Drafter(p.drafts, model.linearizer) if p.drafts else None for p in prompts]
    written: list[Tokens] = [[] for _ in prompts]
    losses = [0.0] * len(prompts)
    rows = list(range(len(prompts)))

    def is_done(index: int) -> bool:
        return written[index][-1:] == [end] or len(written[index]) >= prompts[index].limit

    def next_input(index: int, room: int) -> Tokens:
        drafter = None if is_done(index) else drafters[index]
        last = written[index][-1:] or [model.start]
        return last + (drafter.draft(written[index], room) if drafter else [])

    while True:
        room = min(size, model.target_limit - decoder.width - 1)
        fed = [next_input(index, room) for index in rows]
        logits = decoder.step(padded(fed, pad)).float()
        best, choices = logits.max(-1)
        unread = []
        costs = (logits.logsumexp(-1) - best).tolist()
        for index, given, chosen, cost in zip(rows, fed, choices.tolist(), costs, strict=True):
            taken = 0
            while (
                taken < len(given)
                and not is_done(index)
                and (not taken or given[taken] == chosen[taken - 1])
            ):
                written[index].append(chosen[taken])
                losses[index] += cost[taken]
                taken += 1
            unread.append(len(chosen) - taken)
        busy = [row for row, index in enumerate(rows) if not is_done(index)]
        if not busy:
            break
        if size and any(drafters):
            is_time = len(busy) < len(rows)
        else:
            is_time, unread = len(busy) <= (1 - _IDLE_SHARE) * len(rows), [0] * len(rows)
        if is_time:
            decoder.keep(busy)
            rows, unread = [rows[row] for row in busy], [unread[row] for row in busy]
        decoder.unread(unread)
    return [
        Hypothesis(
            tokens[:-1] if tokens[-1] == end else tokens, loss / len(tokens), tokens[-1] == end
        )
        for tokens, loss in zip(written, losses, strict=True)
    ]


class _Beam:
    """One prompt's search."""

    def __init__(self, prompt: Prompt, beams: int) -> None:
        self.limit, self.beams = prompt.limit, beams
        self.running: list[Tokens] = [[] for _ in range(beams)]
        self.scores = [0.0] + [-math.inf] * (beams - 1)
        self.finished: list[Hypothesis] = []
        self.accepted: list[float] = []  # losses
        self.done = False

    def advance(
        self,
        options: list[tuple[float, int, int]],
        end: int,
        wanted: int,
        accept: Callable[[Hypothesis], bool],
    ) -> list[int]:
        """Take the best (score, parent, token) options, and return the new rows' parents."""
        length = len(self.running[0]) + 1
        going = [option for option in options if option[2] != end][: self.beams]
        for score, parent, token in options[: self.beams]:
            if token == end and score > -math.inf:
                self.finished.append(Hypothesis(self.running[parent], -score / length))
                self.accepted += [-score / length] * accept(self.finished[-1])
        self.running = [[*self.running[parent], token] for _, parent, token in going]
        self.scores = [score for score, _, _ in going]
        hope = -self.scores[0] / length
        beaten = sum(hypothesis.loss <= hope for hypothesis in self.finished)
        self.done = beaten >= self.beams or sum(loss <= hope for loss in self.accepted) >= wanted
        if length >= self.limit and not self.done:
            self.finished.append(Hypothesis(self.running[0], hope, ended=False))
            self.done = True
        return [parent for _, parent, _ in going]


def _beam_search(
    model: Model,
    prompts: list[Prompt],
    beams: int,
    wanted: int,
    accept: Callable[[Hypothesis], bool],
) -> list[list[Hypothesis]]:
    """Hypotheses are ranked by their mean token loss, which is to say by perplexity."""
    decoder = Decoder(model, [prompt.source for prompt in prompts])
    searches = active = [_Beam(prompt, beams) for prompt in prompts]
    logits = decoder.step(torch.full((len(prompts), 1), model.start)).repeat_interleave(beams, 0)
    decoder.keep([row for row in range(len(prompts)) for _ in range(beams)])
    while True:
        # No row can give more than its best few, so the whole vocabulary is sorted only once.
        each = min(beams + 1, logits.shape[-1])
        gains, tokens = logits[:, -1].log_softmax(-1, dtype=torch.float32).topk(each)
        totals = (
            gains.cpu() + torch.tensor([s for search in active for s in search.scores])[:, None]
        )
        scores, places = totals.view(len(active), -1).topk(2 * beams)
        chosen = tokens.cpu().view(len(active), -1).gather(1, places)
        parents = []
        for search, *columns in zip(
            active, scores.tolist(), (places // each).tolist(), chosen.tolist(), strict=True
        ):
            options = list(zip(*columns, strict=True))
            own = (
                range(beams)
                if search.done
                else search.advance(options, model.linearizer.end, wanted, accept)
            )
            parents.append(own)
        busy = [at for at, search in enumerate(active) if not search.done]
        if not busy:
            return [sorted(s.finished, key=lambda h: (not h.ended, h.loss)) for s in searches]
        kept = busy if len(busy) <= (1 - _IDLE_SHARE) * len(active) else range(len(active))
        decoder.keep(
            [at * beams + parent for at in kept for parent in parents[at]], len(kept) == len(active)
        )
        active = [active[at] for at in kept]
        logits = decoder.step(
            torch.tensor([[row[-1]] for search in active for row in search.running])
        )
