"""The error that stands for every cause a user can mend."""


class AmrToolError(Exception):
    """Work could not be done. The message gives the place, the cause and any remedy."""
