"""The `amrtool` command: its subcommands, and how each kind of ending becomes a status."""

import gc
import io
import os
import signal
import sys
from collections.abc import Collection
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from amrtool import __version__
from amrtool.cli.console import say, say_how_many_more
from amrtool.cli.habits import refuse_habits
from amrtool.cli.help import APP_STYLE, Command
from amrtool.errors import AmrToolError

COMMANDS = (
    "check",
    "score",
    "agree",
    "select",
    "merge",
    "format",
    "grep",
    "draw",
    "predict",
    "predict-folds",
    "train",
)
COULD_NOT_RUN, CLOSED_PIPE = 2, 141


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"amrtool {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Parse, check, score and ensemble AMR graphs.

    Commands read the named files, or standard input. They write their results to standard output,
    and progress and summaries to standard error.

    \b
    Example:
      cat preds*.amr | amrtool merge | amrtool check
    """


def build_app(commands: Collection[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(name="amrtool", callback=_root, **APP_STYLE)
    for name in commands:
        identifier = name.replace("-", "_")
        command = getattr(import_module(f"amrtool.cli.{identifier}"), identifier)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name, cls=Command, short_help=command.__doc__.split("\n")[0])(command)
    return app


def _run() -> int:
    if "_AMRTOOL_COMPLETE" in os.environ:
        import_module("typer.completion").completion_init()
    refuse_habits(sys.argv[1:])
    named = [name for name in sys.argv[1:2] if name in COMMANDS]
    try:
        build_app(named or COMMANDS)(prog_name="amrtool")
    except SystemExit as ending:
        if isinstance(ending.__context__, BrokenPipeError):  # typer would make this 1
            return CLOSED_PIPE
        if sys.stdout:
            sys.stdout.flush()
        return int(ending.code or 0)
    return 0


def _terminate(number: int, _: object) -> NoReturn:
    raise SystemExit(128 + number)  # which lets temporary files and workers be cleared away


def main() -> NoReturn:
    gc.set_threshold(50_000)  # graphs hold no cycles, so the collector finds little
    if os.path.isdir("/sys/kernel/mm/transparent_hugepage"):
        os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")  # spares torch most page faults
    # Threads that spin while they wait slow torch and LightGBM severalfold on a busy machine.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    signal.signal(signal.SIGTERM, _terminate)
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass  # a closed standard descriptor would be given to the next file that is opened
    os.close(spare)
    sys.stderr = sys.stderr or os.fdopen(2, "w")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding="utf-8", errors="backslashreplace", newline="\n", write_through=False
            )
    status, message = COULD_NOT_RUN, None
    try:
        status = _run()
    except BrokenPipeError:
        status = CLOSED_PIPE
    except KeyboardInterrupt:
        status = 128 + signal.SIGINT
    except AmrToolError as error:
        for line in error.details:
            say(line)
        message = error.args[0]
    except OSError as error:
        message = f"{error.filename or 'amrtool'}: {error.strerror or error}"
    except MemoryError:
        message = "amrtool: out of memory"
    except Exception:
        import traceback

        traceback.print_exc()
        message = "amrtool: this is a bug in amrtool; please report it"
    say_how_many_more()
    if message:
        say(message)
    # What cannot be flushed now would make the interpreter complain and change the status.
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    gc.freeze()  # collecting what torch has loaded would take a second
    sys.exit(status)
