"""Find the records that belong together: the one way that all commands do it.

`streams` tells apart the systems in an input. `matching` proposes how each pairs with the sentences
known so far, `witness` objects where sentences or graphs disagree, and `groups` holds the result.
"""

from amrtool.corpus.pairing.groups import Group, Pairing

__all__ = ["Group", "Pairing"]
