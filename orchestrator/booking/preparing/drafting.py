"""Works out one step of a booking: which tool takes the pick, the calls around it, and their arguments."""

from collections.abc import Mapping, Sequence

from lexicon.tools.arguments import missing_of
from orchestrator.booking.preparing.carry import Carried
from orchestrator.booking.preparing.choices import takes_slot_id
from orchestrator.booking.preparing.chooser import Chooser
from orchestrator.booking.preparing.draft import Draft
from orchestrator.booking.preparing.filler import PickFiller
from orchestrator.booking.select_tools import ChainedCall, chain_around, is_second_call, may_send
from orchestrator.booking.words import mentions, name_words
from orchestrator.city import City
from orchestrator.tools.policies import may_offer_booking

_MAX_TOOLS_COMPARED = 20


async def draft_step(city: City, filler: PickFiller, answers: Mapping[str, object]) -> Draft:
    """`answers` are the facts that were given for this step alone."""
    draft, pick = filler.draft, filler.draft.pick
    sendable = [tool for tool in pick.tools if may_send(pick.entity, tool)]
    tools = {tool.name: filler.carry(tool) for tool in sendable[:_MAX_TOOLS_COMPARED]}
    main = tools.get(pick.action.tool) if pick.action else _best_for_item(filler, list(tools.values()))
    if main is None:
        return draft
    chain = chain_around(main.form, list(main.values), [carried.form for carried in tools.values()])
    main_call = next(call for call in chain if call.form is main.form)
    chooser = Chooser(filler, main_call, main.values, answers)
    chooser.choose_within_item()
    await chooser.choose_free_slot(city)
    draft.main = filler.fill(main_call, chooser.values)
    for call in chain:
        draft.calls.append(draft.main if call is main_call else filler.fill(call, tools[call.form.tool.name].values))
    return draft


def _best_for_item(filler: PickFiller, tools: Sequence[Carried]) -> Carried | None:
    """Returns the tool that takes the item best, or None if the item is booked by its link or not at all."""
    usable = [carried for carried in tools if _can_book_item(filler, carried)]
    return max(usable, key=lambda carried: _fit(filler, carried), default=None)


def _can_book_item(filler: PickFiller, carried: Carried) -> bool:
    """A tool that takes nothing of the item serves only if it wants no other id, and the item has no link."""
    form, item = carried.form, filler.draft.pick.item
    if not may_offer_booking(form.entity, form.tool) or is_second_call(form):
        return False
    if carried.values or filler.lists_in_item(form, carried.values):
        return True
    wants_an_id = any(parameter.required and not takes_slot_id(parameter) for parameter in form.ids)
    return not wants_an_id and not (item and item.url)


def _fit(filler: PickFiller, carried: Carried) -> tuple[bool, int, bool]:
    """Ranks a tool by naming the item, then by being about it and lacking little, then by going furthest."""
    missing = missing_of(filler.fill(ChainedCall(carried.form), carried.values).bindings)
    unknown = sum(not binding.parameter.is_personal for binding in missing)
    shared_topics = filler.carrier.shared_topics(carried.form) if filler.carrier else 0
    words = name_words(carried.form.tool.name)
    goes_further = mentions(words, "confirming verbs") or not mentions(words, "holding verbs")
    return carried.names_item, 2 * shared_topics + len(carried.values) - unknown, goes_further
