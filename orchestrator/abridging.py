"""Ever shorter forms of an answer that is too long to send. Every entity and every combination stays in all of them.

The reasons for arguments go first, then the items that rank lowest, then descriptions.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from orchestrator.items import clean_prose
from orchestrator.merge import Result
from orchestrator.orchestration import Answer

_MOST_ITEMS = 500  # more never fit
_ITEMS_WORTH_DESCRIBING = 3
"""An entity. With room for fewer, more items are of more use than their descriptions."""
_SHORT_PROSE = 200


def abridgements(answer: Answer) -> Iterator[Answer]:
    steps = [replace(step, bindings=tuple(bound for bound in step.bindings if bound.sent)) for step in answer.steps]
    answer = replace(answer, steps=steps)
    turns = _turns(answer.results)[:_MOST_ITEMS]
    entities = len({result.entity.id for result in answer.results})
    terse = [_terse(result) for result in answer.results]
    for results, fewest in ((answer.results, min(_ITEMS_WORTH_DESCRIBING * entities, len(turns))), (terse, 0)):
        count = len(turns)
        while count >= fewest:
            shown = Counter(turns[:count])
            fewer = [replace(result, items=result.items[: shown[at]]) for at, result in enumerate(results)]
            yield replace(answer, results=fewer)
            count = count * 4 // 5 if count else -1


def _turns(results: Sequence[Result]) -> list[int]:
    """For each item, its result's position: every entity's best item, then every entity's second best, and so on."""
    ranks: dict[str, list[tuple[int, int]]] = {}
    for at, result in enumerate(results):
        ranks.setdefault(result.entity.id, []).extend((rank, at) for rank in range(len(result.items)))
    turns = sorted((turn, at) for own in ranks.values() for turn, (_, at) in enumerate(sorted(own)))
    return [at for _, at in turns]


def _terse(result: Result) -> Result:
    text = result.outcome.text and clean_prose(result.outcome.text, _SHORT_PROSE)
    items = [replace(item, description=None, others={}) for item in result.items[:_MOST_ITEMS]]
    return replace(result, outcome=replace(result.outcome, text=text), items=items)
