"""Make a pretrained model ready to learn graphs, or refuse it before any training."""

import torch
import transformers

from amrtool.errors import AmrToolError
from amrtool.models import checkpoint, pretrained
from amrtool.models.decode.perplexity import perplexities
from amrtool.models.device import Hardware
from amrtool.models.model import Kind, Loaded, Model
from amrtool.models.tokens import linearization, vocabulary


def load_base(name: str, kind: Kind, hardware: Hardware, dropout: float) -> Model:
    rates = {"dropout": dropout, "dropout_rate": dropout, "attention_dropout": 0.0}
    network = pretrained.load_network(name, torch.float32, task_specific_params=None, **rates)
    pretrained.detach_from_files(network)
    tokenizer = checkpoint.tokenizer_of(name)
    manifest = {"version": checkpoint.VERSION, "kind": kind, "linearization": linearization.VERSION}
    try:
        vocabulary.extend(network, tokenizer)
        model = Loaded(network, linearization.Linearizer(tokenizer), hardware, manifest)
        _smoke_test(model._replace(hardware=hardware._replace(device=torch.device("cpu"))))
    except (AttributeError, IndexError, KeyError, RuntimeError, TypeError, ValueError) as error:
        raise AmrToolError(
            f"{name}: amrtool could not run a trained {network.config.model_type} model; "
            "choose a --base such as BART, T5 or LongT5",
            details=[str(error).strip().partition("\n")[0]],
        ) from None
    # A base model's own settings, such as no repeated n-grams, are wrong for graphs.
    network.generation_config = transformers.GenerationConfig(
        decoder_start_token_id=model.start,
        eos_token_id=model.linearizer.end,
        pad_token_id=model.linearizer.pad,
        max_length=model.target_limit,
    )
    return model


def _smoke_test(model: Model) -> None:
    """Fail now if the model, with its added tokens, would not load again or would not decode."""
    network, linearizer = model.network, model.linearizer
    with torch.device("meta"):
        loaded = type(network)(type(network.config).from_dict(network.config.to_dict()))
    shapes = {key: weight.shape for key, weight in loaded.state_dict().items()}
    for key, weight in network.state_dict().items():
        if shapes.get(key) != weight.shape:
            raise ValueError(f"its configuration does not give the size of {key}")
    tokens = [max(linearizer.ids.values())] * 20
    perplexities(model, [(linearizer.source(tokens), [tokens, tokens[:9]])])
