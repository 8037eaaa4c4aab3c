"""Writes an author's report as text, the same in the terminal and in a chat."""

from collections.abc import Iterator

from api.toolsets.city.record_lists import line_of
from lexicon.tools.arguments.personal import PERSONAL_CONCEPTS
from orchestrator.joining.report import Report, Sample, ToolReport
from orchestrator.parsing.item import clean_line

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
    "maxPricePerPerson": "the budget",
    "date": "the date",
    "time": "the time",
    "area": "the area",
    "query": "the subject's words",
    "choice": "one of its values, when a request says it",
}


def report_lines(report: Report) -> Iterator[str]:
    if report.tags:
        yield f"Tags: {', '.join(report.tags)}."
    else:
        yield "No tag fits it. Requests will find it by the words of its description and of its tools."
    if report.storefront:
        yield "\nStorefronts, which the city calls to answer a request:"
        for tool in report.tools:
            if tool.storefront:
                yield from _storefront_lines(tool)
    others = [tool for tool in report.tools if not tool.storefront]
    if others:
        yield "\nOther tools, which are called only when a user asks:"
        for tool in others:
            yield f"- {tool.name}: {tool.reason}{'; answers offer it for booking' if tool.action else ''}"
    if report.advice:
        yield "\nTo appear in more answers:"
        yield from (f"- {advice}" for advice in report.advice)
    if report.hints:
        yield f"\nThe hints, with those suggested above: {line_of(report.to_json()['hints'])}"


def _storefront_lines(tool: ToolReport) -> Iterator[str]:
    yield f"- {tool.name}: {tool.reason}"
    for parameter in tool.parameters or ():
        name = clean_line(parameter.name, _MAX_NAME_LENGTH)
        gets = _GETS.get(parameter.slot, f"the {parameter.slot}") if parameter.slot else f"nothing: {parameter.reason}"
        yield f"  {name} gets {gets}"
    if tool.missing:
        names = clean_line(", ".join(tool.missing), 200)
        yield f"  Not called, since the check makes up no value for {names}. A visitor who gives none is asked."
    if tool.sample:
        yield from _sample_lines(tool.sample)


def _sample_lines(sample: Sample) -> Iterator[str]:
    if sample.error or sample.text:
        yield f"  Called with no arguments: {line_of({'error': sample.error, 'text': sample.text})}"
        return
    yield f"  Items read from a call with no arguments: {sample.count}"
    yield from (f"    {line_of(item)}" for item in sample.items)
