"""The tokens that amrtool adds to a base model, and how their embeddings start.

Checkpoints depend on these tokens. Changing them takes a new linearization version.
"""

from typing import Any

import torch

POINTERS = 200
_ROLES = (
    "accompanier age beneficiary concession condition consist-of degree destination direction "
    "domain duration example extent frequency instrument li location manner medium mod mode name "
    "ord part path polarity polite poss purpose quant range scale source subevent time topic unit "
    "value wiki calendar century day dayperiod decade era month quarter season timezone weekday "
    "year year2 compared-to"
).split()
_INVERTIBLE = (
    "accompanier beneficiary concession condition degree destination direction duration example "
    "frequency instrument location manner medium part path poss purpose quant source subevent "
    "time topic"
).split()
_CONCEPTS = (
    "amr-unknown multi-sentence date-entity ordinal-entity percentage-entity temporal-quantity "
    "monetary-quantity distance-quantity government-organization have-org-role have-rel-role "
    "have-degree have-quant be-located-at rate-entity relative-position"
).split()


def token_name(name: str) -> str:
    """Brackets that no text has keep the tokenizer from finding our tokens in a sentence."""
    return f"⟦{name}⟧"


def added_tokens() -> dict[str, str]:
    """Return each token's name, with the text whose pieces give it its first embedding."""
    tokens = {")": ")", '"': '"', ":": ":", "g": "graph", "mask": "...", "more": "+"}
    tokens |= {f"#{number}": f"({number}" for number in range(POINTERS)}
    tokens |= {f"-{sense:02}": f"-{sense:02}" for sense in (*range(31), 91, 92)}
    numbered = [f"{kind}{n}" for kind in ("op", "snt") for n in range(1, 11)]
    arguments = [f"ARG{number}" for number in range(10)]
    for role in (*_ROLES, *numbered, *arguments):
        tokens[f":{role}"] = f"{role}:"
    for role in (*_INVERTIBLE, *arguments):
        tokens[f":{role}-of"] = f"{role} of:"
    tokens |= {concept: concept.replace("-", " ") for concept in _CONCEPTS}
    return tokens | {f"0x{byte:02X}": f"{byte:02X}" for byte in range(256)}


def extend(model: Any, tokenizer: Any) -> None:
    """Add our tokens, each starting from the mean embedding of its text's pieces.

    The matrices grow in place: `resize_token_embeddings` would tie the output layer of flan-t5
    and LongT5 to their input layer, which ruins them.
    """
    known = tokenizer.get_vocab()
    pieces = {
        token_name(name): tokenizer.encode(" " + text, add_special_tokens=False)
        for name, text in added_tokens().items()
        if token_name(name) not in known
    }
    tokenizer.add_tokens(list(pieces))
    old_size = model.get_input_embeddings().num_embeddings
    size = max(old_size, -(-len(tokenizer) // 64) * 64) if pieces else old_size  # suits GPUs
    new_ids = tokenizer.convert_tokens_to_ids(list(pieces))
    noise = torch.Generator().manual_seed(0)

    def grown(old: torch.Tensor) -> torch.Tensor:
        new = torch.cat([old, old.mean(0, keepdim=True).expand(size - old_size, *old.shape[1:])])
        for token, ids in zip(new_ids, pieces.values(), strict=True):
            # A little noise separates the tokens whose texts have the same pieces.
            mean = old[ids].mean(0)
            new[token] = mean + 0.1 * mean.abs().mean() * torch.randn(mean.shape, generator=noise)
        return new

    done = set()
    stacks = model, model.get_encoder(), model.get_decoder()
    inputs = [stack.get_input_embeddings() for stack in stacks]  # not always tied
    for module in model.modules():
        is_input = module in inputs
        if is_input or module is model.get_output_embeddings():
            for parameter in module.parameters():
                if parameter not in done:
                    parameter.data = grown(parameter.data)
                    done.add(parameter)
            setattr(module, "num_embeddings" if is_input else "out_features", size)
    if hasattr(model, "final_logits_bias"):
        model.final_logits_bias = grown(model.final_logits_bias[0])[None]
    model.config.vocab_size = size
    if hasattr(model.config, "decoder_vocab_size"):  # Marian has both
        model.config.decoder_vocab_size = size
