import functools

import pytest
import torch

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
