"""Writes a plan or an answer as text, in the request's language.

It is enough alone: refs, questions, failures and how to book are all there.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from orchestrator.answer.answer import Answer
from orchestrator.answer.structured import MAX_SKIPPED, describe_action
from orchestrator.answer.wording import Wording, as_json, one_line, quoted
from orchestrator.plan import Failure, Plan
from orchestrator.results.combination_search import Combination, Offer
from orchestrator.results.combine import NoCombination
from orchestrator.results.entity_result import EntityResult, StepResult
from orchestrator.results.refs import action_ref

_MAX_WAITING_NAMED = 5


def plan_text(plan: Plan) -> str:
    writer = _Writer(plan)
    return writer.framed([], [writer.calls(), writer.questions()])


def answer_text(answer: Answer) -> str:
    writer = _Writer(answer.plan)
    unmatched = [writer.say("unmatched", words=quoted(words)) for words in answer.unmatched]
    entities = [writer.entity(result) for result in answer.entities]
    return writer.framed(unmatched, [writer.questions(), writer.combinations(answer), *entities, answer.cautions])


class _Writer(Wording):
    def __init__(self, plan: Plan) -> None:
        super().__init__(plan.query)
        self._plan, self._slots = plan, plan.query.request.slots

    def framed(self, notes: list[str], sections: Iterable[Iterable[str]]) -> str:
        """Joins the sections, after what was understood and before what was not called."""
        opening = [self.understood(), *notes, *self._why_nothing()]
        paragraphs = ("\n".join(lines) for lines in (opening, *sections, self._closing()))
        return "\n\n".join(filter(None, paragraphs))

    def _why_nothing(self) -> Iterator[str]:
        if self._plan.query.request.cancels:
            yield self.say("cancel")
        elif not self._plan.has_work and all(skip.phrase != "too_much_work" for skip in self._plan.skipped.values()):
            offers = ", ".join(map(self.label, self._plan.query.index.offered))
            if offers:
                yield self.say("no_match", offers=offers)
            else:
                yield self.say("no_match_untagged" if self._plan.query.index.enabled else "no_entities")

    def _closing(self) -> Iterator[str]:
        # That a demo gave way is no news to somebody who asked for dinner.
        skipped = ((entity_id, skip) for entity_id, skip in self._plan.skipped.items() if skip.phrase != "demo")
        for entity_id, skip in islice(skipped, MAX_SKIPPED):
            yield self.say("skipped", entity=entity_id, reason=skip.said(self._language))
        yield from (self.say("warning", warning=warning) for warning in self._plan.query.warnings)

    def calls(self) -> Iterator[str]:
        if self._plan.steps:
            yield self.say("plan")
        for step in self._plan.steps:
            yield f"- {step.entity.id}: {one_line(step.tool)} {as_json(step.arguments)}"
            yield from (f"  - {one_line(binding.name)}: {one_line(binding.reason)}" for binding in step.bindings)

    def questions(self) -> Iterator[str]:
        needs = self._plan.needs
        if not needs:
            return
        asking = {fill.entity_id for need in needs for fill in need.fills}
        planned = (planned.entity for planned in self._plan.entities if planned.entity.id in asking)
        entities = (f"{one_line(entity.name)} [{entity.id}]" for entity in planned)
        yield self.say("needs", entities=", ".join(islice(entities, _MAX_WAITING_NAMED)))
        for need in needs:
            options = f" {as_json([option.value for option in need.options])}" if need.options else ""
            yield f"- {need.key}: {need.question}{options}"
        yield self.say("needs_how", facts=as_json({need.key: "…" for need in needs}))

    def combinations(self, answer: Answer) -> Iterator[str]:
        combined = answer.combined
        by_id = {result.entity.id: result for result in answer.entities}
        if combined.combinations:
            yield self.say("alternatives" if combined.are_alternatives else "combinations")
        for number, combination in enumerate(combined.combinations, 1):
            yield f"{number}. {self._combination(combination)}; {self._picks(combination, by_id)}"
        if combined.no_combination and answer.entities:
            yield self._no_combination(combined.no_combination)

    def _no_combination(self, why: NoCombination) -> str:
        nearest = why.nearest and self._combination(why.nearest)
        return self.say(f"no_combination_{why.reason}", parts=", ".join(map(self.part, why.parts)), nearest=nearest)

    def _combination(self, combination: Combination) -> str:
        facts = [self._total(combination)]
        if combination.same_area:
            facts.append(self.say("same_area", area=one_line(combination.offers[0].item.area or "")))
        return f"{' + '.join(map(self._offer, combination.offers))}: {', '.join(facts)}"

    def _total(self, combination: Combination) -> str:
        if combination.total_per_person is None:
            return self.say("unknown_total")
        each = self.money(combination.total_per_person, combination.currency)
        if not combination.total_per_person:
            return each
        total = self._stay.total_of(offer.item for offer in combination.offers)
        for_all = self.say("for_all", amount=self.money(total, combination.currency), count=self._stay.people)
        return self.say("each", amount=each) + (f" ({for_all})" if self._stay.people > 1 else "")

    def _offer(self, offer: Offer) -> str:
        """Writes an item with its day and time, since the limit may hide it below."""
        item, length = offer.item, self.length_of(offer.item)
        words = [quoted(item.name), f"[{offer.entity_id}]"]
        if item.date and (self._slots.last_date or self._slots.end_date or item.date != self._slots.date):
            words.append(self.date(item.date))
        if item.time:
            words.append(item.time.isoformat("minutes"))
        return " ".join([*words, length] if length else words)

    def _picks(self, combination: Combination, by_id: Mapping[str, EntityResult]) -> str:
        return "refs " + ", ".join(by_id[offer.entity_id].refs.ref(offer.item) for offer in combination.offers)

    def entity(self, result: EntityResult) -> Iterator[str]:
        entity = result.entity
        demo = f", {self.say('fictional')}" if entity.transport == "demo" else ""
        yield f"{one_line(entity.name)} [{entity.id}]{demo}"
        if result.planned.failure:
            yield self._failure(result.planned.failure)
        for found in result.steps:
            lines = list(self._step(result, found))
            if lines and len(result.steps) > 1:
                arguments = f" {as_json(found.step.arguments)}" if found.step.arguments else ""
                yield f"{one_line(found.step.tool)}{arguments}:"
            yield from lines
        yield from self._actions(result)

    def _actions(self, result: EntityResult) -> Iterator[str]:
        if result.has_only_actions:
            yield self.say("only_actions")
            for action in result.actions:
                description = describe_action(result, action)
                said = f", {quoted(description)}" if description else ""
                yield f"- {one_line(action.tool)}{said}, ref {action_ref(result.entity.id, action.tool)}"
        elif result.is_bookable:
            tools = (f"{action.tool} (ref {action_ref(result.entity.id, action.tool)})" for action in result.actions)
            yield self.say("bookable", tools=one_line(", ".join(tools)))

    def _step(self, result: EntityResult, found: StepResult) -> Iterator[str]:
        reply = found.reply
        if reply.relaxed:
            yield self.say("relaxed", names=one_line(", ".join(reply.relaxed)))
        yield from (f"- {self.item(item, result.refs.ref(item))}" for item in found.shown)
        if found.text and not found.shown:
            yield f"- {quoted(found.text)}"
        if reply.failure:
            yield self._failure(reply.failure)
        elif found.status == "empty" and not reply.cut:
            yield self.say("none_fit" if found.dropped else "empty")
        if found.shown and len(found.kept) > len(found.shown):
            yield self.say("more", count=len(found.kept) - len(found.shown))
        if reply.cut:
            yield self.say("cut" if reply.items else "not_read")
        # That a bar's shows are not dinners is no news either.
        dropped = [each for each in found.dropped if each.reason != "kind"]
        if dropped and (found.shown or not found.kept):
            yield self.say("dropped", reasons="; ".join(map(self.dropped, dropped)))

    def _failure(self, failure: Failure) -> str:
        return self.say(failure.status, error=one_line(failure.message))
