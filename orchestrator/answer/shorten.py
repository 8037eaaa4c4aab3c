"""Ever shorter forms of an answer that is too long to send. Every entity and every combination stays in all of them.

The reasons for unsent arguments go first, then items' details, the items that rank lowest, descriptions, and last all
but one step of each entity.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from orchestrator.orchestrate import Answer
from orchestrator.parsing.item import clean_prose
from orchestrator.planning.steps import Step
from orchestrator.results.merge import Result

_MAX_ITEMS = 500  # more never fit
_ITEMS_WORTH_DESCRIBING = 3
"""An entity. With room for fewer, more items are of more use than their descriptions."""
_SHORT_PROSE = 200


def abridgements(answer: Answer) -> Iterator[Answer]:
    answer = replace(answer, steps=[_without_unsent(step) for step in answer.steps])
    yield answer
    answer = replace(answer, results=[_without_details(result) for result in answer.results])
    yield from _fewer_items(answer, each=_ITEMS_WORTH_DESCRIBING)
    answer = replace(answer, results=[_without_descriptions(result) for result in answer.results])
    yield from _fewer_items(answer, each=1)
    yield from _fewer_items(_one_step_each(answer), each=0)


def _fewer_items(answer: Answer, *, each: int) -> Iterator[Answer]:
    """From all the items down to `each` an entity."""
    turns = _turns(answer.results)[:_MAX_ITEMS]
    fewest = min(each * len({result.entity.id for result in answer.results}), len(turns))
    count = len(turns)
    while True:
        shown = Counter(turns[:count])
        results = [replace(result, items=result.items[: shown[at]]) for at, result in enumerate(answer.results)]
        yield replace(answer, results=results)
        if count == fewest:
            return
        count = max(count * 4 // 5, fewest)


def _turns(results: Sequence[Result]) -> list[int]:
    """For each item, its result's position: every entity's best item, then every entity's second best, and so on."""
    ranks: dict[str, list[tuple[int, int]]] = {}
    for at, result in enumerate(results):
        ranks.setdefault(result.entity.id, []).extend((rank, at) for rank in range(len(result.items)))
    turns = sorted((turn, at) for own in ranks.values() for turn, (_, at) in enumerate(sorted(own)))
    return [at for _, at in turns]


def _without_unsent(step: Step) -> Step:
    return replace(step, bindings=tuple(bound for bound in step.bindings if bound.sent))


def _without_details(result: Result) -> Result:
    return replace(result, items=[replace(item, category=None, others={}) for item in result.items[:_MAX_ITEMS]])


def _without_descriptions(result: Result) -> Result:
    text = result.outcome.text and clean_prose(result.outcome.text, _SHORT_PROSE)
    items = [replace(item, description=None) for item in result.items]
    return replace(result, outcome=replace(result.outcome, text=text), items=items)


def _one_step_each(answer: Answer) -> Answer:
    """The one that shows the most items, or in a plan the first."""
    steps: dict[str, Step] = {}
    results: dict[str, Result] = {}
    for step in answer.steps:
        steps.setdefault(step.entity.id, step)
    for result in answer.results:
        if len(result.items) > len(results.setdefault(result.entity.id, result).items):
            results[result.entity.id] = result
    steps |= {id: _without_unsent(result.step) for id, result in results.items() if result.step}
    return replace(answer, steps=list(steps.values()), results=list(results.values()))
