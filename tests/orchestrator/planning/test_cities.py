import pytest

from tests.orchestrator.planning.accuracy import FILES, judge, read_city


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_every_tool_and_request_is_read_as_labelled_but_for_the_known_misses(path):
    city = read_city(path)
    misses = {name: verdicts for name, verdicts in judge(city) if not all(one.is_right for one in verdicts)}
    assert misses.keys() == city.known_misses
