"""Help texts that stay readable on a narrow terminal."""

import re
from typing import Any

from typer import BadParameter
from typer.core import TyperCommand

APP_STYLE: dict[str, Any] = {
    "add_completion": False,
    "rich_markup_mode": None,
    "pretty_exceptions_enable": False,
    "no_args_is_help": True,
    "context_settings": {"help_option_names": ["-h", "--help"]},
}


def _usage(option: Any, context: Any) -> str:
    if option.param_type_name == "argument":
        return str(option.metavar or option.name.upper())
    names = ", ".join(sorted(option.opts, key=len))
    if option.is_flag:
        return " / ".join([names, *option.secondary_opts])
    if option.metavar:
        return f"{names} {option.metavar}"
    choices = option.get_help_record(context)[0].split()[-1].strip("<>[]")
    return f"{names} {choices if len(choices) <= 30 else 'NAME'}"


def _meaning(option: Any) -> str:
    default = option.default
    if isinstance(default, bool):
        default = "on" if default else None
    if option.required:
        return f"{option.help} [required]"
    if option.show_default and default not in (None, "", (), []):
        return f"{option.help} [default: {default}]"
    return option.help or ""


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except BadParameter as error:  # typer passes on the wording of its validation library
            plain = re.sub(r"^Value error, |, unable to parse.*", "", error.message)
            error.message = plain.replace("Input should", "it must")
            raise

    def option_rows(self, context: Any) -> list[tuple[str, str]]:
        """Return each option's usage and help, without Python's types and number ranges."""
        return [(_usage(each, context), _meaning(each)) for each in self.get_params(context)]

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        pieces = ["[OPTIONS]"]
        for each in self.get_params(ctx):
            if each.param_type_name == "argument":
                name = _usage(each, ctx) if each.required else f"[{_usage(each, ctx)}]"
                pieces.append(f"{name}..." if each.nargs == -1 else name)
        return pieces

    def format_options(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Options"):
            formatter.write_dl(self.option_rows(ctx), col_max=22 if formatter.width > 70 else 4)
