"""Fills the calls that follow a booking's first: the confirmation of a hold, and the cancellation.

Their ids come from the entity's replies. Everything else is what the user confirmed.
"""

import copy
from collections.abc import Iterator, Sequence
from typing import Any

from lexicon.sentences.request import Request
from lexicon.tools.arguments import Parameter, arguments_of, missing_of
from lexicon.vocabulary.vocabulary import Vocabulary
from orchestrator.booking.fields import (
    Fields,
    flatten,
    has_same_named,
    is_id,
    last_key,
    names_a_booking,
    own_words,
    same_named,
)
from orchestrator.booking.phrases import say
from orchestrator.booking.schema_check import schema_faults
from orchestrator.booking.select_tools import may_undo_with
from orchestrator.booking.sending.send import CannotSendError, Target
from orchestrator.booking.state import Call, Outcome, Step
from orchestrator.booking.tool_form import ToolForm, first_fitted, takes_id
from orchestrator.booking.words import is_listed, mentions, name_words, subject_words, text_words
from orchestrator.city import Locale


def next_arguments(target: Target, step: Step, outcome: Outcome, vocabulary: Vocabulary) -> dict[str, Any] | None:
    """Returns the arguments of the call after the one that gave `outcome`, or None if it cannot or need not be made."""
    call = step.calls[len(step.accepted) + 1]
    tool = target.tools.get(call.tool)
    if tool is None or outcome.final:
        return None
    arguments = copy.deepcopy(call.arguments)
    for parameter in ToolForm.of(target.entity, tool, vocabulary).parameters:
        if parameter.name in call.from_reply:
            value = first_fitted(_ids_in_replies(parameter, [*step.accepted, outcome]), parameter)
            if value is None:
                return None
            holder = arguments
            for key in parameter.path[:-1]:
                holder = holder.setdefault(str(key), {})
            holder[str(parameter.path[-1])] = value
    return None if schema_faults(tool.input_schema, arguments) else arguments


def cancelling_call(target: Target, step: Step, vocabulary: Vocabulary, locale: Locale) -> Call:
    """Returns the call that cancels the step. It is refused unless it names this very booking."""
    if step.cancel_tool is None:
        raise CannotSendError(target.language, "no_cancel_tool")
    form = ToolForm.of(target.entity, target.tool(step.cancel_tool, may_undo_with), vocabulary)
    sent = _sent_by_concept(target, step, vocabulary)
    references = [parameter for parameter in form.parameters if _takes_reference(parameter, form, step)]
    values: dict[str, object] = {}
    for parameter in form.parameters:
        if parameter in references:
            is_wanted = parameter.required or not values.keys() & {each.name for each in references}
            candidates = _ids_in_replies(parameter, step.accepted) if is_wanted else iter(())
        else:
            candidates = _details(parameter, step, sent, target)
        value = first_fitted(candidates, parameter)
        if value is not None:
            values[parameter.name] = value

    bindings = form.fill(Request(""), None, values, locale, personal=True)
    arguments = arguments_of(bindings)
    lacking = [binding.name for binding in missing_of(bindings)]
    lacking = lacking or [fault.path for fault in schema_faults(form.tool.input_schema, arguments)]
    names_booking = any(each.sent and (each.parameter in references or each.parameter.is_personal) for each in bindings)
    if lacking or not names_booking:
        raise CannotSendError(target.language, "cancel_lacks", names=", ".join(lacking) or "id")
    return Call(tool=form.tool.name, arguments=arguments)


def _takes_reference(parameter: Parameter, form: ToolForm, step: Step) -> bool:
    """Tells `booking_id`, `ticket` or a bare `code` from the `class_id` that the booking itself was sent with."""
    words, subject = name_words(last_key(parameter.name)), subject_words(last_key(parameter.name))
    if mentions(words, "item keys"):
        return False
    if not subject:
        return names_a_booking(parameter.name) or (bool(words) and not _cancels_the_item(form, step))
    if parameter.is_personal or has_same_named(parameter.name, flatten(step.calls[0].arguments)):
        return False
    replied = {str(value) for outcome in step.accepted for value in same_named(parameter.name, outcome.fields)}
    new = replied - {str(value) for value in step.known_values}
    is_the_only_id = form.required_ids == [parameter] and not mentions(words, "id owners")
    if any(outcome.reference in new for outcome in step.accepted) or (new and is_the_only_id):
        return True
    nouns = name_words(form.tool.name)
    is_of_a_booking = all(word in nouns or mentions([word], "booking nouns", "wrappers") for word in subject)
    return is_of_a_booking and (takes_id(parameter) or is_listed(words, "booking nouns"))


def _cancels_the_item(form: ToolForm, step: Step) -> bool:
    """After `enroll(class_id)`, `cancel_class(id)` would call the whole class off."""
    booked_by = {word for path in flatten(step.calls[0].arguments) if is_id(path) for word in subject_words(path)}
    is_of_a_booking = mentions((*name_words(form.tool.name), *text_words(form.tool.description)), "booking nouns")
    return not booked_by.isdisjoint(name_words(form.tool.name)) and not is_of_a_booking


def _ids_in_replies(parameter: Parameter, outcomes: Sequence[Outcome]) -> Iterator[object]:
    """Yields the ids that may be meant: one of the same name, one of the same kind (`uid`), then the reference."""
    newest_first = outcomes[::-1]
    wanted = name_words(last_key(parameter.name))
    for outcome in newest_first:
        yield from same_named(parameter.name, outcome.fields)
    for outcome in newest_first:
        for path, value in outcome.fields.items():
            words = own_words(path)
            is_own = all(is_listed([word], "booking nouns") for word in subject_words(" ".join(words)))
            if is_id(path) and is_own and words[-1:] == wanted[-1:]:
                yield value
        if outcome.reference:
            yield outcome.reference


def _details(parameter: Parameter, step: Step, sent: dict[str, object], target: Target) -> Iterator[object]:
    """Yields what a cancelling tool may want beside the reference: the name, the platform, a reason."""
    if not parameter.required:
        return
    words = name_words(last_key(parameter.name))
    if mentions(words, "reason words"):
        yield say(target.language, "cancel_reason")
        yield from (value for value in parameter.values.values() if mentions(name_words(value), "customer's reasons"))
    sources: list[Fields] = [flatten(call.arguments) for call in step.calls]
    if not parameter.is_personal:
        sources += [*(outcome.fields for outcome in step.accepted[::-1]), step.fields]
    for fields in sources:
        yield from same_named(parameter.name, fields)
    concept = "customer_name" if is_listed(words, "bare names") else parameter.concept
    if concept in sent and not takes_id(parameter):
        yield sent[concept]


def _sent_by_concept(target: Target, step: Step, vocabulary: Vocabulary) -> dict[str, object]:
    """Returns the person's details and the date that were sent, by what they are."""
    sent: dict[str, object] = {}
    for call in step.calls:
        if call.tool in target.tools:
            values = flatten(call.arguments)
            for parameter in ToolForm.of(target.entity, target.tools[call.tool], vocabulary).parameters:
                is_detail = parameter.is_personal or parameter.concept in ("date", "time")
                if parameter.concept and is_detail and parameter.name in values:
                    sent.setdefault(parameter.concept, values[parameter.name])
    return sent
