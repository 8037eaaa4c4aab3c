"""Says what the city may do with a tool. Each policy is one function of the entity and the tool."""

from dataclasses import replace
from weakref import WeakKeyDictionary

from lexicon.tools.classify import Classification, classify
from lexicon.tools.effect import Effect
from lexicon.tools.own_records import ServerTraits
from orchestrator.client import EntityTool
from orchestrator.records.entity import Entity
from orchestrator.tools.pinning import is_held

_classified: WeakKeyDictionary[EntityTool, tuple[Entity, Classification]] = WeakKeyDictionary()


def classify_tool(entity: Entity, tool: EntityTool) -> Classification:
    """Returns what the tool is, as corrected by the entity's hints."""
    known = _classified.get(tool)
    if known is None or known[0] is not entity:
        known = _classified[tool] = (entity, _apply_hints(entity, tool, classify_unhinted(entity, tool)))
    return known[1]


def classify_unhinted(entity: Entity, tool: EntityTool) -> Classification:
    """Returns what the tool is by the city's own reading, whatever a `storefront` hint says."""
    return classify(
        tool.name,
        tool.description,
        tool.input_schema,
        tool.annotations,
        server=ServerTraits(entity.description, entity.has_login, tool.siblings),
        supplied=entity.hints_for(tool.name).arguments,
    )


def is_storefront(entity: Entity, tool: EntityTool) -> bool:
    """A storefront is a public look-up that needs no other tool's result."""
    return classify_tool(entity, tool).storefront


def may_call_unasked(entity: Entity, tool: EntityTool) -> bool:
    return is_storefront(entity, tool) and not is_held(entity, tool)


def may_resend(entity: Entity, tool: EntityTool) -> bool:
    """Tells whether a call that may have arrived can be sent again."""
    return is_storefront(entity, tool)


def visitor_may_use_credentials(entity: Entity, tool: EntityTool) -> bool:
    """Tells whether anybody may call the tool directly with the city's login. A prepared booking is judged apart."""
    return is_storefront(entity, tool)


def may_offer_booking(entity: Entity, tool: EntityTool) -> bool:
    return _visitor_may_write(entity, tool, Effect.BOOKS)


def may_cancel_with(entity: Entity, tool: EntityTool) -> bool:
    return _visitor_may_write(entity, tool, Effect.CANCELS)


def may_call_while_preparing(entity: Entity, tool: EntityTool) -> bool:
    """Preparing a booking may call any public look-up, follow-ups included."""
    return classify_tool(entity, tool).is_public_look_up and not is_held(entity, tool)


def is_availability_lookup(entity: Entity, tool: EntityTool) -> bool:
    return classify_tool(entity, tool).availability and may_call_while_preparing(entity, tool)


def _visitor_may_write(entity: Entity, tool: EntityTool, effect: Effect) -> bool:
    classification = classify_tool(entity, tool)
    return classification.effect is effect and not classification.wants_secret and not is_held(entity, tool)


def _apply_hints(entity: Entity, tool: EntityTool, read: Classification) -> Classification:
    hint = entity.hints_for(tool.name).storefront
    if hint is None or hint == read.storefront:
        return read
    if not hint:
        return replace(read, private=True, reason="a hint says that it is not a storefront")
    # A hint on every tool only settles doubts. To overrule the reading, a hint must name the tool.
    is_named = tool.name in entity.hints and entity.hints[tool.name].storefront
    if not is_named and read.effect is not Effect.UNKNOWN:
        return read
    reason = f"a hint says that it is a storefront, though {read.reason}"
    return Classification(Effect.LOOKS_UP, reason, required=read.required, availability=read.availability)
