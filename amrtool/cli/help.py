"""Help texts that stay readable on a narrow terminal."""

import re
from typing import Any

from typer.core import TyperCommand

APP_STYLE: dict[str, Any] = {
    "add_completion": False,
    "rich_markup_mode": None,
    "pretty_exceptions_enable": False,
    "no_args_is_help": True,
    "context_settings": {"help_option_names": ["-h", "--help"]},
}


class Command(TyperCommand):
    def option_rows(self, context: Any) -> list[tuple[str, str]]:
        """Return each option's usage and help, without Python's types and number ranges."""
        rows = filter(
            None, (option.get_help_record(context) for option in self.get_params(context))
        )
        return [
            (
                re.sub(r" <list\[.*|[<>]", "", re.sub(r"<[^>]{31,}>", "NAME", usage)),
                re.sub(r"  \[[^ \]]*x[<>]=[\d.]+\]|; \S*x[<>]=[\d.]+", "", text).replace("  ", " "),
            )
            for usage, text in rows
        ]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Options"):
            formatter.write_dl(self.option_rows(ctx), col_max=22 if formatter.width > 70 else 4)
