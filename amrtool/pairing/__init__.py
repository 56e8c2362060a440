"""Which records belong to one sentence. docs/input.md states the rules."""

from amrtool.pairing.groups import Pairing as Pairing
