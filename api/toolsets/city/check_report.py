"""An author's report as text, the same in the terminal and in a chat."""

from collections.abc import Iterator

from api.toolsets.city.record_lists import line_of
from lexicon.tools.arguments.personal import PERSONAL_CONCEPTS
from orchestrator.joining.check import ITEMS_SHOWN, Report, ToolReport
from orchestrator.parsing.item import clean_line
from orchestrator.parsing.reply import ParsedReply

_MAX_NAME_LENGTH = 60
_GETS = {
    "end_date": "the last day",
    "end_time": "the end time",
    "nights": "the length of the stay",
    "children": "the number of children",
    "rooms": "the number of rooms",
    "count": "a number, when the request counts what it counts",
    "flag": "true or false, when the request names it",
    "kind": "a kind that the request names",
    "name": "a proper name from the request",
    "avoid": "what the request refuses",
    "time_zone": "the city's time zone, if it is required",
    "id": "an id from another tool's result, or a fact",
    **dict.fromkeys(PERSONAL_CONCEPTS, "a personal detail, but only in a booking"),
    "people": "the party size",
    "max_price": "the budget",
    "date": "the date",
    "time": "the time",
    "area": "the area",
    "query": "the subject's words",
    "choice": "one of its values, when a request says it",
}


def report_lines(report: Report) -> Iterator[str]:
    yield "\nStorefronts, which the city calls to answer a request:"
    for tool in report.tools:
        if tool.storefront:
            yield from _storefront_lines(tool)
    if others := [tool for tool in report.tools if not tool.storefront]:
        yield "\nOther tools, which are called only when a user asks:"
        for tool in others:
            yield f"- {tool.name}: {tool.reason}{'; answers offer it for booking' if tool.books else ''}"
    if report.advice:
        yield "\nTo appear in more answers:"
        yield from (f"- {advice}" for advice in report.advice)


def _storefront_lines(tool: ToolReport) -> Iterator[str]:
    yield f"- {tool.name}: {tool.reason}"
    for parameter in tool.parameters:
        name = clean_line(parameter.name, _MAX_NAME_LENGTH)
        yield f"  {name} gets " + (_GETS[parameter.concept] if parameter.concept else f"nothing: {parameter.reason}")
    if tool.sample:
        yield from _sample_lines(tool.sample)


def _sample_lines(sample: ParsedReply) -> Iterator[str]:
    if sample.error or sample.text:
        yield f"  Called with no arguments: {line_of({'error': sample.error, 'text': sample.text})}"
        return
    yield f"  Items read from a call with no arguments: {len(sample.items)}"
    yield from (f"    {line_of(item.as_json())}" for item in sample.items[:ITEMS_SHOWN])
