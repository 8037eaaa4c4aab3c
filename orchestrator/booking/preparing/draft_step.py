"""Works out one step of a booking: which tool takes the pick, the calls around it, and their arguments."""

from collections.abc import Mapping, Sequence

from lexicon.tools.arguments import Parameter, missing_of
from orchestrator.booking.preparing.carry import Carried
from orchestrator.booking.preparing.chooser import Chooser
from orchestrator.booking.preparing.draft import Draft
from orchestrator.booking.preparing.filler import PickFiller
from orchestrator.booking.preparing.look_ups import is_about_slots, look_ups_for
from orchestrator.booking.select_tools import (
    ChainedCall,
    chain_around,
    fills_a_cart,
    gives_a_link,
    is_second_call,
    may_send,
    takes_a_place,
)
from orchestrator.booking.tool_form import ToolForm, is_in_a_line
from orchestrator.booking.words import mentions, name_words
from orchestrator.city import City
from orchestrator.tools.policies import may_offer_booking

_MAX_TOOLS_COMPARED = 20


async def draft_step(city: City, filler: PickFiller, answers: Mapping[str, object]) -> Draft:
    """`answers` are the facts that were given for this step alone."""
    draft, pick = filler.draft, filler.draft.pick
    sendable = [tool for tool in pick.tools if may_send(pick.entity, tool)]
    tools = {tool.name: filler.carry(tool, books=True) for tool in sendable[:_MAX_TOOLS_COMPARED]}
    main = tools.get(pick.action.tool) if pick.action else _best_for_item(filler, list(tools.values()))
    if main is None:
        return draft
    chain = chain_around(main.form, list(main.values), [carried.form for carried in tools.values()])
    main_call = next(call for call in chain if call.form is main.form)
    chooser = Chooser(filler, main_call, main.values, answers)
    chooser.choose_within_item()
    await chooser.choose_from_look_ups(city)
    for call in chain:
        values = chooser.values if call is main_call else tools[call.form.tool.name].values
        draft.calls.append(filler.fill_for_party(call, values))
    draft.main = draft.calls[chain.index(main_call)]
    return draft


def _best_for_item(filler: PickFiller, tools: Sequence[Carried]) -> Carried | None:
    """Returns the tool that takes the item best, or None if the item is booked by its link or not at all."""
    forms = [carried.form for carried in tools]
    usable = [carried for carried in tools if _can_book_item(filler, carried, forms)]
    return max(usable, key=lambda carried: _fit(filler, carried), default=None)


def _can_book_item(filler: PickFiller, carried: Carried, forms: Sequence[ToolForm]) -> bool:
    """A tool that takes nothing of the item serves only if the entity lists the ids that it wants."""
    form, item = carried.form, filler.draft.pick.item
    has_link = item is not None and item.url is not None
    takes_item = bool(carried.values or filler.lists_in_item(form, carried.values))
    if gives_a_link(form.tool):
        return carried.names_item and not has_link
    if not may_offer_booking(form.entity, form.tool):
        return takes_item and (takes_a_place(form.tool) or _adds_to_a_new_cart(carried, forms))
    if is_second_call(form) or (mentions(name_words(form.tool.name), "sign-ups") and not carried.names_item):
        return False
    if takes_item:
        return True
    if form.required_ids and all(_is_listed_for_item(filler, parameter) for parameter in form.required_ids):
        return True
    return all(map(is_about_slots, form.required_ids)) and not has_link


def _adds_to_a_new_cart(carried: Carried, forms: Sequence[ToolForm]) -> bool:
    """Tells `add_item` after `start_order`, or a cart's tool that needs no cart, from an owner's `add_product`."""
    form = carried.form
    is_opened_first = chain_around(form, list(carried.values), forms)[0].form is not form
    makes_its_own = mentions(name_words(form.tool.name), "checkout nouns") and all(map(is_in_a_line, form.required_ids))
    return fills_a_cart(form.tool) and (is_opened_first or makes_its_own)


def _is_listed_for_item(filler: PickFiller, parameter: Parameter) -> bool:
    return any(look_up.is_for_item for look_up in look_ups_for(filler, parameter, {}))


def _fit(filler: PickFiller, carried: Carried) -> tuple[bool, bool, int, bool]:
    """Ranks a tool by booking, naming the item, being about it and lacking little, and going furthest."""
    missing = missing_of(filler.fill(ChainedCall(carried.form), carried.values).bindings)
    unknown = sum(not binding.parameter.is_personal for binding in missing)
    shared_topics = filler.carrier.shared_topics(carried.form) if filler.carrier else 0
    words = name_words(carried.form.tool.name)
    books = not gives_a_link(carried.form.tool) and not mentions(words, "undecided")
    goes_further = mentions(words, "confirming verbs") or not mentions(words, "holding verbs")
    return books, carried.names_item, 2 * shared_topics + len(carried.values) - unknown, goes_further
