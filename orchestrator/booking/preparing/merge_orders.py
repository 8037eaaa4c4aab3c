"""Makes one order of the items that were picked from one shop."""

from collections.abc import Sequence
from typing import Any

from lexicon.tools.arguments import arguments_of
from orchestrator.booking.preparing.draft import Draft, FilledCall
from orchestrator.booking.schema_check import schema_faults
from orchestrator.booking.select_tools import fills_a_cart
from orchestrator.booking.state import Step


def merge_orders(drafts: Sequence[Draft], steps: Sequence[Step]) -> list[Step]:
    """Returns the steps without those whose item joined an earlier step's order."""
    kept: list[tuple[Draft, Step]] = []
    for draft, step in zip(drafts, steps, strict=True):
        if not any(_join(first, order, draft, step) for first, order in kept):
            kept.append((draft, step))
    return [step for _, step in kept]


def _join(first: Draft, order: Step, draft: Draft, step: Step) -> bool:
    """Adds the step's item to the order if nothing else differs, as a line of its list or as a call to its cart."""
    main, item = draft.main, draft.pick.item
    if not (first.main and main and item and order.entity_id == step.entity_id and _around(first) == _around(draft)):
        return False
    at, ours, theirs = draft.calls.index(main), _given(first.main), _given(main)
    differing = [name for name in ours | theirs if ours.get(name) != theirs.get(name)]
    arguments = dict(order.calls[at].arguments)
    is_a_list = len(differing) == 1 and all(isinstance(each.get(differing[0]), list) for each in (ours, theirs))
    if is_a_list:
        arguments[differing[0]] = arguments[differing[0]] + theirs[differing[0]]
    if is_a_list and all(
        fault.concerns(main.from_reply) for fault in schema_faults(main.form.tool.input_schema, arguments)
    ):
        order.calls[at].arguments = arguments
    elif fills_a_cart(main.form.tool) and main is not draft.calls[-1]:
        order.calls.insert(-1, step.calls[at])
    else:
        return False
    order.chosen += [item.name, *step.chosen]
    return True


def _around(draft: Draft) -> list[object]:
    """Returns the draft's calls, without the arguments of the one that takes the item."""
    return [call.tool if call is draft.main else (call.tool, _given(call)) for call in draft.calls]


def _given(call: FilledCall) -> dict[str, Any]:
    """Returns the arguments without those that the city makes up for each call, such as an idempotency key."""
    parameters = call.form.parameters
    return arguments_of(binding for binding in call.bindings if binding.parameter in parameters)
