"""`gta7 ask --book` and `gta7 booking`, against the demo entities."""

import asyncio
import io
import os
import re
import signal

import pytest

from api.cli import main
from orchestrator.booking.sending import confirm
from tests.support.product import environment_in

EVENING = "Dinner for 4 tomorrow at 7 pm, then a jazz show"


@pytest.fixture
def gta7(tmp_path, monkeypatch, capsys):
    def gta7(*words, typed=""):
        with monkeypatch.context() as patch:
            patch.setattr(os, "environ", environment_in(tmp_path))
            patch.setattr("sys.stdin", io.StringIO(typed))
            status = main(words)
        return status, "".join(capsys.readouterr())

    return gta7


def test_an_evening_is_booked_shown_again_and_undone(gta7):
    status, printed = gta7("ask", "--book", EVENING, typed="99\n1\ny\n")
    assert status == 0 and printed.count(": booked.") == 2 and "Type a number" in printed
    id = re.search(r"gta7 booking (\S+)", printed)[1]
    assert re.search(r"MESA-\d+", printed)[0] in gta7("booking", id)[1]
    status, printed = gta7("booking", id, "--cancel")
    assert (status, printed.count(": cancelled.")) == (0, 2)


def test_what_is_missing_is_asked_in_the_requests_language(gta7):
    status, printed = gta7("ask", "--book", "Um show de jazz amanhã", typed="1\ndois\nsim\n")
    assert status == 0 and '"qtd_ingressos": 2' in printed and ": reservado." in printed


@pytest.mark.parametrize("typed", ["", "1\n", "1\n\n", "1\nno\n"])
def test_nothing_is_booked_without_a_yes(gta7, typed):
    status, printed = gta7("ask", "--book", EVENING, typed=typed)
    assert status == 0 and "Stopped" in printed and ": booked." not in printed


def test_ctrl_c_during_the_confirmation_does_not_lose_the_answer(gta7, monkeypatch):
    real_send, interrupts = confirm.send, [signal.SIGINT]

    async def interrupted_send(*arguments, **options):
        while interrupts:
            signal.raise_signal(interrupts.pop())
        await asyncio.sleep(0.01)
        return await real_send(*arguments, **options)

    monkeypatch.setattr(confirm, "send", interrupted_send)
    status, printed = gta7("ask", "--book", EVENING, typed="1\ny\n")
    assert status == 0 and "Ctrl-C again" in printed and printed.count(": booked.") == 2


def test_an_unknown_id_is_an_error(gta7):
    status, printed = gta7("booking", "nonsense")
    assert status == 1 and "No booking has that bookingId" in printed
