"""Show a booking, or cancel it."""

import argparse
from contextlib import closing

from api.startup import starting_up


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", help="the bookingId")
    parser.add_argument("--cancel", action="store_true", help="undo it at each entity")


def run(arguments: argparse.Namespace) -> int:
    with starting_up():
        from api.cli.terminal_booking import TerminalBooking

    with closing(TerminalBooking()) as terminal:
        booking = terminal.run("cancel_booking" if arguments.cancel else "get_booking", arguments.id)
    is_undone = booking.status in ("cancelled", "failed", "expired")
    return 1 if arguments.cancel and not is_undone else 0
