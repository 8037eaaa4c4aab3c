"""An answer as text, in the request's language. It is enough alone: ids, failures and how to book are all there.

Whatever an entity wrote is put on one line and inside quotes, so that it cannot pass for our words.
"""

import json
from collections.abc import Iterator
from itertools import islice

from lexicon.sentences.request import Part, Slots
from orchestrator.answer.answer import Answer
from orchestrator.answer.structured import MAX_SKIPPED
from orchestrator.parsing.item import Item, clean_line
from orchestrator.phrases import say
from orchestrator.plan import Failure, Plan
from orchestrator.results.combinations import Combination, Offer
from orchestrator.results.entity_result import EntityResult, StepResult
from orchestrator.results.filters import Dropped
from orchestrator.results.merge import COMBINED_PARTS

_SYMBOLS = {"BRL": "R$", "USD": "US$", "EUR": "€", "GBP": "£"}
_DESCRIPTION_SHOWN = 160
_WAITING_NAMED = 5
_NO_QUOTES = str.maketrans("“”", "''")


def plan_text(plan: Plan) -> str:
    return _Writer(plan).plan()


def answer_text(answer: Answer) -> str:
    return _Writer(answer.plan).answer(answer)


class _Writer:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._query, self._language = plan, plan.query, plan.query.request.language

    def plan(self) -> str:
        lines = [self._say("plan")] if self._plan.steps else []
        for step in self._plan.steps:
            lines.append(f"- {step.entity.id}: {_line(step.tool)} {_json(step.arguments)}")
            lines += [f"  - {_line(binding.name)}: {_line(binding.reason)}" for binding in step.bindings]
        offered = any(planned.plan.steps or planned.plan.actions for planned in self._plan.entities)
        return self._framed([] if offered or self._plan.waiting else [self._no_match()], [lines, self._questions()])

    def answer(self, answer: Answer) -> str:
        opening = [self._say("unmatched", words=_quoted(words)) for words in answer.unmatched]
        if not answer.entities and not self._plan.waiting:
            opening.append(self._no_match())
        entities = [list(self._entity(result)) for result in answer.entities]
        notes = [self._say(caution) for caution in answer.cautions]
        return self._framed(opening, [self._questions(), list(self._combinations(answer)), *entities, notes])

    def _questions(self) -> list[str]:
        needs = self._plan.needs
        if not needs:
            return []
        entities = dict.fromkeys(f"{_line(step.entity.name)} [{step.entity.id}]" for step in self._plan.waiting)
        lines = [self._say("needs", entities=", ".join(islice(entities, _WAITING_NAMED)))]
        for need in needs:
            options = f" {_json([option.value for option in need.options])}" if need.options else ""
            lines.append(f"- {need.key}: {need.question}{options}")
        return [*lines, self._say("needs_how", facts=_json({need.key: "…" for need in needs}))]

    def _no_match(self) -> str:
        offers = ", ".join(map(self._label, self._query.index.offered))
        return self._say("no_match", offers=offers) if offers else self._say("no_entities")

    def _framed(self, opening: list[str], sections: list[list[str]]) -> str:
        # That a demo gave way is no news to somebody who asked for dinner.
        skipped = islice(((id, skip) for id, skip in self._plan.skipped.items() if skip.phrase != "demo"), MAX_SKIPPED)
        closing = [
            *(self._say("skipped", entity=id, reason=skip.said(self._language)) for id, skip in skipped),
            *(self._say("warning", warning=warning) for warning in self._query.warnings),
        ]
        return "\n\n".join("\n".join(lines) for lines in ([self._understood(), *opening], *sections, closing) if lines)

    def _understood(self) -> str:
        request, slots = self._query.request, self._query.request.slots
        facts = [
            self._say("then").join(map(self._part, request.parts)),
            slots.people and self._say("person" if slots.people == 1 else "people", count=slots.people),
            self._budget(slots),
            " – ".join(self._say("date", day=day) for day in (slots.date, slots.end_date or slots.last_date) if day),
            slots.time and slots.time.isoformat("minutes"),
            slots.area and self._say("area", area=_line(slots.area)),
            slots.origin and self._say("origin", place=_line(slots.origin)),
            slots.destination and self._say("destination", place=_line(slots.destination)),
        ]
        what = "; ".join(str(fact) for fact in facts if fact)
        return self._say("understood", what=what) if what else self._say("nothing_understood")

    def _part(self, part: Part) -> str:
        labels = self._say("or").join(map(self._label, part.tags))
        if not labels:
            return _line(part.query or " ".join(part.words))
        return f"{labels} ({_line(part.query)})" if part.query else labels

    def _budget(self, slots: Slots) -> str | None:
        if slots.budget is None or slots.max_price_per_person is None:
            return None
        if not slots.budget:
            return self._say("free")
        amount, each = (self._money(value, slots.currency) for value in (slots.budget, slots.max_price_per_person))
        phrase = "budget_each" if slots.budget_per == "person" else "budget" if amount == each else "budget_total"
        return self._say(phrase, amount=amount, each=each)

    def _combinations(self, answer: Answer) -> Iterator[str]:
        if answer.combinations:
            yield self._say("alternatives" if answer.alternatives else "combinations")
            yield from (f"{number}. {self._combination(found)}" for number, found in enumerate(answer.combinations, 1))
        elif answer.entities and len(self._query.request.parts) in COMBINED_PARTS:
            lacking = ", ".join(map(self._part, answer.lacking))
            yield self._say("lacking", parts=lacking) if lacking else self._say("no_combination")

    def _combination(self, combination: Combination) -> str:
        items, total = [offer.item for offer in combination.offers], combination.total_per_person
        currency = next((item.currency for item in items if item.price), None)
        cost = self._say("unknown_total") if total is None else self._say("each", amount=self._money(total, currency))
        place = f", {self._say('same_area')} ({_line(items[0].area or '')})" if combination.same_area else ""
        return f"{' + '.join(map(self._offer, combination.offers))}: {cost}{place}"

    def _offer(self, offer: Offer) -> str:
        """With its day and time, since it may be an item that the limit hides below."""
        item, slots = offer.item, self._query.request.slots
        words = [_quoted(item.name), f"[{offer.entity_id}{_id(item, ' {}')}]"]
        if item.date and (slots.last_date or item.date != slots.date):
            words.append(self._say("date", day=item.date))
        if item.time:
            words.append(item.time.isoformat("minutes"))
        return " ".join(words)

    def _entity(self, result: EntityResult) -> Iterator[str]:
        entity = result.entity
        demo = f", {self._say('fictional')}" if entity.transport == "demo" else ""
        yield f"{_line(entity.name)} [{entity.id}]{demo}"
        if result.planned.failure:
            yield self._failure(result.planned.failure)
        for step in result.steps:
            lines = list(self._step(step))
            if lines and len(result.steps) > 1:
                yield f"{_line(step.step.tool)} {_json(step.step.arguments)}:".replace(" {}:", ":")
            yield from lines
        for action in result.actions if result.is_bookable else ():
            required = _line(", ".join(action.required)) or self._say("no_arguments")
            known = f" {self._say('action_known', known=_json(action.known))}" if action.known else ""
            yield self._say("action", tool=_line(action.tool), required=required) + known

    def _step(self, result: StepResult) -> Iterator[str]:
        reply = result.reply
        if reply.relaxed:
            yield self._say("relaxed", names=_line(", ".join(reply.relaxed)))
        yield from (f"- {self._item(item)}" for item in result.shown)
        if reply.text:
            yield f"- {_quoted(reply.text)}"
        if reply.failure:
            yield self._failure(reply.failure)
        elif result.status == "empty":
            yield self._say("none_fit" if result.dropped else "empty")
        if result.shown and len(result.kept) > len(result.shown):
            yield self._say("more", count=len(result.kept) - len(result.shown))
        if reply.cut:
            yield self._say("cut")
        if result.dropped and (result.shown or not result.kept):
            yield self._say("dropped", reasons="; ".join(map(self._dropped, result.dropped)))

    def _failure(self, failure: Failure) -> str:
        return self._say(failure.status, error=_line(failure.message))

    def _dropped(self, dropped: Dropped) -> str:
        item = dropped.nearest
        price, day = self._money(item.price or 0, item.currency), item.date and self._say("date", day=item.date)
        return self._say(f"dropped_{dropped.reason}", count=dropped.count, price=price, day=day, seats=item.capacity)

    def _item(self, item: Item) -> str:
        facts = [
            item.price is not None and self._money(item.price, item.currency),
            item.area and _line(item.area),
            item.date and self._say("date", day=item.date),
            item.time and item.time.isoformat("minutes"),
            item.capacity and self._say("seats", count=item.capacity),
            item.description and _quoted(item.description, _DESCRIPTION_SHOWN),
            (details := item.details) and _quoted(details),
        ]
        name = _quoted(item.name) + _id(item, " [{}]")
        return ", ".join([name, *(str(fact) for fact in facts if fact)])

    def _money(self, amount: float, currency: str | None) -> str:
        if not amount:
            return self._say("free")
        digits = f"{amount:,.2f}".removesuffix(".00")
        if self._language == "pt":
            digits = digits.translate(str.maketrans(",.", ".,"))
        return f"{_SYMBOLS.get(currency or '', currency or '')} {digits}".strip()

    def _label(self, tag: str) -> str:
        return self._query.index.vocabulary.label(tag, self._language)

    def _say(self, phrase: str, **values: object) -> str:
        return say(self._language, phrase, **values)


def _line(text: str) -> str:
    return " ".join(clean_line(text, len(text)).split())


def _id(item: Item, form: str) -> str:
    return "" if item.id is None else form.format(item.id)


def _quoted(text: str, longest: int | None = None) -> str:
    line = _line(text).translate(_NO_QUOTES)
    return f"“{line[:longest]}…”" if longest and len(line) > longest else f"“{line}”"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
