"""Fills any of an entity's tools for one pick, from its item and its request."""

from collections.abc import Sequence
from dataclasses import replace

from lexicon.sentences.request import Request
from lexicon.tools.arguments import Binding, Parameter
from lexicon.words.tokens import tokenize
from orchestrator.answer.answer import Pick
from orchestrator.booking.fields import last_key
from orchestrator.booking.preparing.carry import Carried, ItemCarrier
from orchestrator.booking.preparing.choices import Choice, choices_in_item
from orchestrator.booking.preparing.draft import Draft, FilledCall
from orchestrator.booking.select_tools import ChainedCall
from orchestrator.booking.tool_form import ToolForm, Values, is_in_a_line, takes_id
from orchestrator.booking.words import is_listed, name_words, text_words
from orchestrator.city import Locale
from orchestrator.client import EntityTool
from orchestrator.parsing.reply import read_reply
from orchestrator.plan import Query
from orchestrator.planning.facts import with_facts


class PickFiller:
    def __init__(self, query: Query, locale: Locale, pick: Pick, request: Request, party: Sequence[Values]) -> None:
        """`party` holds the facts about each person after the first."""
        self._vocabulary, self._locale, self._pick = query.index.vocabulary, locale, pick
        self.today, self._party = query.today, party
        self._part = request.parts[min(pick.parts)] if pick.parts else None
        self.carrier = ItemCarrier(pick, pick.item, query.today, locale.timezone) if pick.item else None
        self.draft = Draft(
            pick, self._at_items_moment(request), fields=dict(self.carrier.fields if self.carrier else {})
        )

    def carry(self, tool: EntityTool, *, books: bool = False) -> Carried:
        """Returns the tool with what the item puts into it."""
        form = ToolForm.of(self._pick.entity, tool, self._vocabulary)
        if books:
            form = form.with_hours(is_hour_asked=self.draft.request.slots.time is not None)
        if self.carrier:
            return self.carrier.carry(form)
        for parameter in form.parameters:
            if parameter.concept == "name" and not parameter.label.topics:
                form = form.reading(parameter, concept="customer_name")  # No item has a claim on a bare `name`.
        return Carried(form, {}, names_item=False)

    def fill(self, call: ChainedCall, values: Values) -> FilledCall:
        """Fills a booking tool from these values and the request, and then its gaps from the item."""
        bindings = self._bindings(call.form, values)
        gaps = self.carrier.fill_gaps(call.form, bindings) if self.carrier else {}
        gaps |= self._quantities(bindings)
        if gaps:
            bindings = self._bindings(call.form, {**gaps, **values})
        from_reply = [parameter.name for parameter in call.from_reply]
        return FilledCall(call.form, [binding for binding in bindings if binding.name not in from_reply], from_reply)

    def fill_for_party(self, call: ChainedCall, values: Values) -> FilledCall:
        """Fills a booking tool, and gives its list of passengers an entry for each of the others in the party."""
        filled, request = self.fill(call, values), self.draft.request
        members = [parameter for parameter in call.form.parameters if _is_in_party_list(parameter)]
        others = (request.slots.people or 1) - 1
        if others > len(self._party) or not any(member.required and member.is_personal for member in members):
            return filled
        companions = []
        for facts in self._party[:others]:
            theirs = with_facts(replace(request, facts=()), facts, self.today)
            bindings = call.form.fill(theirs, self._part, values, self._locale, personal=True)
            companions.append(FilledCall(call.form, [each for each in bindings if each.parameter in members]))
        return replace(filled, companions=companions)

    def fill_look_up(self, carried: Carried, request: Request) -> FilledCall:
        bindings = carried.form.fill(request, self._part, carried.values, self._locale, personal=False)
        return FilledCall(carried.form, bindings)

    def lists_in_item(self, form: ToolForm, values: Values) -> list[tuple[Parameter, list[Choice]]]:
        """Returns each parameter that takes an entry of a list inside the item, with that list's free entries."""
        item = self._pick.item
        if item is None:
            return []
        found = []
        for parameter in form.parameters:
            may_choose = (
                (parameter.required and not parameter.is_personal) or takes_id(parameter) or parameter.takes_time
            )
            is_carried = parameter.name in values and values[parameter.name] != item.id
            if may_choose and not is_carried:
                choices = choices_in_item(item.row, parameter, self.draft.request.slots.date, self._locale.timezone)
                if choices is not None:
                    found.append((parameter, choices))
        return found

    def with_offers(self, choices: Sequence[Choice], tool: str) -> list[Choice]:
        """Reads the prices of a look-up's choices as those of items are read, with their currency and unit."""
        currency = (self._pick.item.currency if self._pick.item else None) or self._locale.currency
        rows = [
            {_price_key(path): value for path, value in choice.fields.items()} | {"id": at, "name": "choice"}
            for at, choice in enumerate(choices)
            if choice.price is not None
        ]
        hints = self._pick.entity.hints_for(tool)
        result = {"structuredContent": {"items": rows}}
        items = read_reply(result, self._vocabulary, today=self.today, currency=currency, hints=hints).items
        offers = {str(item.row.get("id")): item for item in items}
        return [replace(choice, offer=offers.get(str(at))) for at, choice in enumerate(choices)]

    def _at_items_moment(self, request: Request) -> Request:
        """A show is booked for its own day and hour, whatever was asked."""
        slots = request.slots
        if self._pick.item and self._pick.item.date:
            slots = replace(slots, date=self._pick.item.date, last_date=None)
        if self.carrier and self.carrier.time:
            slots = replace(slots, time=self.carrier.time)
        return replace(request, slots=slots)

    def _bindings(self, form: ToolForm, values: Values) -> tuple[Binding, ...]:
        return form.fill(self.draft.request, self._part, values, self._locale, personal=True)

    def _quantities(self, bindings: Sequence[Binding]) -> dict[str, object]:
        """Returns the quantities that are still open: as stated, or one for each of the party, or a line of one."""
        request, item = self.draft.request, self._pick.item
        stated = [fact.value for fact in request.facts if is_listed(name_words(fact.name), "quantities")]
        counted = _count_before(item.name, request.text) if item else None
        for_each = request.slots.people if item is None or item.price_unit == "person" else None
        quantities = {}
        for binding in bindings:
            if is_quantity(binding.parameter) and not binding.sent and not binding.rejected:
                is_line = item is not None and is_in_a_line(binding.parameter)
                quantity = stated[-1] if stated else counted or for_each or int(is_line)
                if quantity:
                    quantities[binding.name] = quantity
        return quantities


def _is_in_party_list(parameter: Parameter) -> bool:
    return parameter.path[1:2] == (0,) and is_listed(name_words(str(parameter.path[0]))[-1:], "party lists")


def _price_key(path: str) -> str:
    """Returns a flat key for the path. In a list of choices, `total` is a price and no count of pages."""
    return "total_price" if path.lower() == "total" else path.replace(".", "_")


def _count_before(name: str, text: str) -> int | None:
    """Reads the 2 of "2 bottles of Malbec", but not the 4 of a "4 cheese pizza" or the 7 of "at 7, pizza"."""
    named, tokens = text_words(name), tokenize(text)
    for at, token in enumerate(tokens):
        is_whole = token.number and token.number % 1 == 0 and not token.is_ordinal and token.word not in named
        is_linked = at > 0 and is_listed([tokens[at - 1].word], "before other numbers")
        later = text_words(" ".join(each.word for each in tokens[at + 1 : at + 5]))
        after = [word for word in later if not is_listed([word], "packs")]
        if is_whole and not is_linked and after and after[0] in named:
            return int(token.number or 0)
    return None


def is_quantity(parameter: Parameter) -> bool:
    return is_listed(name_words(last_key(parameter.name)), "quantities") and "integer" in parameter.types
