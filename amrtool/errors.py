"""The error that stands for every cause a user can fix."""

from collections.abc import Sequence


class AmrToolError(Exception):
    """Work could not be done. The message gives the place, the cause and any remedy.

    Where there are many places, `details` has a line for each.
    """

    def __init__(self, *arguments: object, details: Sequence[str] = ()) -> None:
        super().__init__(*arguments)
        self.details = details

    def __str__(self) -> str:
        return "\n".join([*self.details, super().__str__()])
