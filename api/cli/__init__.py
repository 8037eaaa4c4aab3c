"""Runs the `gta7` command.

Each module in `api.commands` is one subcommand: the first line of its docstring is its help, and it has
`add_arguments(parser)` and `run(arguments)`. They import what is heavy inside `run`, so that `--help` is instant.
"""

import argparse
import importlib
import io
import os
import pkgutil
import sys
from collections.abc import Sequence
from pathlib import Path

from api import VERSION
from api.cli import commands
from common.errors import Gta7Error


def main(words: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="gta7", description="A city of MCP servers, and two AI tutors.")
    parser.add_argument("--version", action="version", version=f"gta7-city {VERSION}")
    parser.add_argument("--env-file", type=Path, metavar="FILE", help="settings to use where the environment has none")
    choices = parser.add_subparsers(title="commands", metavar="COMMAND")
    for found in pkgutil.iter_modules(commands.__path__):
        command = importlib.import_module(f"{commands.__name__}.{found.name}")
        summary = (command.__doc__ or "").partition("\n")[0]
        subparser = choices.add_parser(found.name, help=summary, description=summary)
        subparser.set_defaults(run=command.run)
        subparser.add_argument("--env-file", type=Path, default=argparse.SUPPRESS, help=argparse.SUPPRESS)
        command.add_arguments(subparser)
    arguments = parser.parse_args(words)
    if "run" not in arguments:
        parser.print_help(sys.stderr)
        return 2
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # An old Windows console cannot show every name.
    try:
        if arguments.env_file:
            from api.config.env_file import read_env_file

            os.environ.update(read_env_file(arguments.env_file) | os.environ)
        status = int(arguments.run(arguments))
        print(end="", flush=True)
        return status
    except Gta7Error as refusal:
        print(f"gta7: {refusal}", file=sys.stderr)
        return 1
    except BrokenPipeError:  # The reader, such as `head`, has had enough. Python would flush once more at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
