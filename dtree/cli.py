"""The `dtree` command.

Each parser names its handler with `set_defaults(run=...)`. A subcommand's handler replaces the
top-level one, which starts the app. A handler returns the exit status.
"""

import argparse
from collections.abc import Sequence
from typing import NoReturn

from dtree.errors import DataError
from dtree.launch import LOCALHOST, LaunchError, launch


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """Bad input exits 2 with one line, without argparse's usage text."""
        self.exit(2, f"{self.prog}: {message}\n")


def _port(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"{text!r} is not a port number from 1 to 65535")
    return int(text)


def _start_app(arguments: argparse.Namespace) -> int:
    return launch(arguments.host, arguments.port)


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="dtree", description="Explore decision trees in your browser.")
    parser.add_argument(
        "--host",
        default=LOCALHOST,
        help="address to listen on; 0.0.0.0 lets other machines in (default: this machine only)",
    )
    parser.add_argument(
        "--port", type=_port, help="port to listen on (default: the first free one from 8501)"
    )
    parser.set_defaults(run=_start_app)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    parser = build_parser()
    arguments = parser.parse_args(argv)
    try:
        status: int = arguments.run(arguments)
    except (DataError, LaunchError) as error:
        parser.error(str(error))
    return status
