import functools
import json
import random

import pytest
import torch
import transformers

from amrtool.models import checkpoint
from amrtool.models.train.run import Run, train
from tests.models import toy
from tests.support import write

torch.set_num_threads(1)


@pytest.fixture(scope="session")
def bases(tmp_path_factory):
    return functools.cache(lambda name: toy.make_base(name, tmp_path_factory.mktemp(name)))


@pytest.fixture(scope="session")
def parsers(bases, tmp_path_factory):
    @functools.cache
    def trained(architecture):
        out = tmp_path_factory.mktemp("parser")
        train("parser", toy.gold_groups(), out, toy.recipe(bases(architecture), 250), Run(toy.CPU))
        return out

    return trained


@pytest.fixture(params=toy.ARCHITECTURES)
def architecture(request):
    return request.param


@pytest.fixture
def parser(parsers, architecture):
    return checkpoint.load_parser(str(parsers(architecture)), toy.CPU)


@pytest.fixture
def gold(tmp_path):
    return write(tmp_path / "gold.amr", toy.corpus())


@pytest.fixture(scope="session")
def amrlib_parser(bases, tmp_path_factory):
    """Trained on amrlib's own dataset class, since its trainer needs CUDA and transformers 4.

    Saved as its releases are: a .bin file, old generation settings, and no tokenizer.
    """
    pytest.importorskip("amrlib.models.parse_xfm.trainer")
    from amrlib.models.parse_xfm.trainer import Trainer

    folder, base = tmp_path_factory.mktemp("amrlib"), str(bases("bart"))
    settings = {"model_name_or_path": base, "max_in_len": 100, "max_out_len": 200}
    settings |= {"max_train_sent_len": 100, "max_train_graph_len": 200}
    trainer = Trainer({"gen_args": settings, "hf_args": {"output_dir": folder, "use_cpu": True}})
    trainer.tokenizer = transformers.AutoTokenizer.from_pretrained(base)
    examples = list(trainer.build_dataset(str(write(folder / "train", toy.corpus()))))
    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(base)
    collate = transformers.DataCollatorForSeq2Seq(trainer.tokenizer, network)
    optimizer, chance = torch.optim.AdamW(network.parameters(), 0.004), random.Random(0)
    for _ in range(250):
        network(**collate(chance.sample(examples, 12))).loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimizer.step()
        optimizer.zero_grad()
    torch.save(network.state_dict(), folder / "pytorch_model.bin")
    old = {"num_beams": 4, "no_repeat_ngram_size": 0, "early_stopping": True}
    config = network.config.to_diff_dict() | old | {"task_specific_params": {"parse_amr": settings}}
    write(folder / "config.json", json.dumps(config))
    return folder
