from pathlib import Path

import pytest

from tests.orchestrator.planning.accuracy import FILES, judge, main, read_city

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_every_tool_and_request_is_read_as_labelled_but_for_the_known_misses(path):
    city = read_city(path)
    misses = {name: verdicts for name, verdicts in judge(city) if not all(one.is_right for one in verdicts)}
    assert misses.keys() == city.known_misses


def test_the_manual_shows_the_current_figures(capsys):
    main([])
    assert capsys.readouterr().out in (ROOT / "docs/reference/understanding.md").read_text(encoding="utf-8")
