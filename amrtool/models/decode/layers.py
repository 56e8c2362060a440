"""The decoders of BART and of the T5 family, taken apart into the same pieces."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import torch

from amrtool.models.int8 import Int8Linear

Step = Callable[[torch.Tensor], torch.Tensor]


class Attention(NamedTuple):
    """BART normalizes `after` adding an attention's result, and T5 `before` attending."""

    query: Step
    key: Step
    value: Step
    output: Step
    before: Step = torch.nn.Identity()
    after: Step = torch.nn.Identity()

    def projection(self) -> Callable[[torch.Tensor], Sequence[torch.Tensor]]:
        """Return what gives queries, keys and values: in int8, by one product."""
        steps = self.query, self.key, self.value
        if quantized := [step for step in steps if isinstance(step, Int8Linear)]:
            joined = Int8Linear.joined(quantized)
            return lambda hidden: joined(hidden).chunk(3, dim=1)
        return lambda hidden: [step(hidden) for step in steps]


class Layer(NamedTuple):
    own: Attention
    cross: Attention
    feed_forward: Step


class Stack(NamedTuple):
    """`embed` takes tokens and positions. `bias` gives, for so many distances, each head's."""

    embed: Callable[[torch.Tensor, torch.Tensor], torch.Tensor]
    layers: list[Layer]
    logits: Step
    heads: int
    scale: float
    bias: Callable[[int], torch.Tensor] | None = None


def _bart(network: Any) -> Stack:
    decoder = network.get_decoder()

    def embed(tokens: torch.Tensor, positions: torch.Tensor) -> Any:
        table = decoder.embed_positions
        places = table.weight[positions + table.offset]
        return decoder.layernorm_embedding(decoder.embed_tokens(tokens) + places)

    def attention(own: Any, norm: Step) -> Attention:
        return Attention(own.q_proj, own.k_proj, own.v_proj, own.out_proj, after=norm)

    def feed_forward(layer: Any, hidden: torch.Tensor) -> Any:
        return layer.final_layer_norm(hidden + layer.fc2(layer.activation_fn(layer.fc1(hidden))))

    layers = [
        Layer(
            attention(layer.self_attn, layer.self_attn_layer_norm),
            attention(layer.encoder_attn, layer.encoder_attn_layer_norm),
            partial(feed_forward, layer),
        )
        for layer in decoder.layers
    ]

    def biased(hidden: torch.Tensor) -> Any:
        return network.lm_head(hidden).add_(network.final_logits_bias)

    logits = biased if network.final_logits_bias.any() else network.lm_head  # it is usually 0

    heads = network.config.decoder_attention_heads
    return Stack(embed, layers, logits, heads, (network.config.d_model // heads) ** -0.5)


def _t5(network: Any) -> Stack:
    decoder, config = network.get_decoder(), network.config

    def attention(own: Any, norm: Step) -> Attention:
        return Attention(own.q, own.k, own.v, own.o, before=norm)

    layers = [
        Layer(
            attention(own.SelfAttention, own.layer_norm),
            attention(cross.EncDecAttention, cross.layer_norm),
            feed_forward,
        )
        for own, cross, feed_forward in (block.layer for block in decoder.block)
    ]
    is_scaled = getattr(config, "scale_decoder_outputs", config.tie_word_embeddings)

    def logits(hidden: torch.Tensor) -> Any:
        hidden = decoder.final_layer_norm(hidden)
        return network.lm_head(hidden * config.d_model**-0.5 if is_scaled else hidden)

    def bias(distances: int) -> Any:
        first = decoder.block[0].layer[0].SelfAttention
        return first.compute_bias(distances, 1)[0, :, :, 0].T

    return Stack(
        lambda tokens, _: decoder.embed_tokens(tokens), layers, logits, config.num_heads, 1.0, bias
    )


_STACKS = {"bart": _bart, "t5": _t5, "longt5": _t5}


def has_layers(network: Any) -> bool:
    return network.config.model_type in _STACKS


def stack_of(network: Any) -> Stack:
    return _STACKS[network.config.model_type](network)
