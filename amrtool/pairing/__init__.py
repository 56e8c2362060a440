"""Find the records that belong together: the one way that all commands do it.

In order: `streams` tells apart the systems in an input, by its `runs` and `blocks`. For each,
`rules` takes the first pairing from `matching` to which the `witness` does not object. `groups`
joins them, and `doubts` looks again at the records that are left alone.
"""

from amrtool.pairing.groups import Group, Pairing

__all__ = ["Group", "Pairing"]
