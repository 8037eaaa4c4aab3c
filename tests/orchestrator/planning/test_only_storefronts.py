from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator.client import Discovery
from orchestrator.planning.select_entities import Chosen
from orchestrator.records.entity import Entity
from tests.lexicon.reading import read
from tests.orchestrator.planning.planning import planner_for

STYLES = ["_".join, "-".join, ".".join, lambda words: "".join(word.title() for word in words)]
LOOKING = ["search", "list", "get", "find", "buscar", "check"]
WRITING = ["delete", "book", "cancel", "pay", "update", "send", "reservar", "excluir"]
WARES = ["hotels", "flights", "menu", "filmes", "kites"]
PRIVATE = ["customers", "passwords", "invoices", "pacientes"]
SENTENCES = ["a hotel in Paraty", "book a flight to Lima", "delete my kites", "list the customers", "pagar o jantar"]


@st.composite
def harmless_tool(draw):
    words = [draw(st.sampled_from(LOOKING)), draw(st.sampled_from(WARES))]
    required = draw(st.lists(st.sampled_from(["city", "query", "date"]), unique=True))
    schema = {"properties": {name: {"type": "string"} for name in required}, "required": required}
    return {"name": draw(st.sampled_from(STYLES))(words), "inputSchema": schema}


@st.composite
def forbidden_tool(draw):
    """A harmless tool with one thing changed, which must be enough to keep it from being called."""
    looking, writing, wares, private = (draw(st.sampled_from(words)) for words in (LOOKING, WRITING, WARES, PRIVATE))
    style = draw(st.sampled_from(STYLES))
    faults = [
        {"name": style([writing, wares, "v2"])},
        {"name": style([looking, "and", writing, wares])},
        {"name": style([looking, private])},
        {"description": f"{writing.title()} the {wares}"},
        {"description": f"Finds {wares} and {writing} them"},
        {"description": f"Lists {wares} for the authenticated user"},
        {"annotations": {"readOnlyHint": False}},
        {"inputSchema": {"properties": {"item_id": {"type": "string"}}, "required": ["item_id"]}},
        {"inputSchema": {"properties": {"email": {"type": "string"}}, "required": ["email"]}},
    ]
    return {"name": style([looking, wares, "v2"])} | draw(st.sampled_from(faults))


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.lists(harmless_tool(), max_size=3),
    st.lists(forbidden_tool(), min_size=1, max_size=4),
    st.sampled_from(SENTENCES),
    st.sampled_from([{}, {"*": {"storefront": True}}, {"*": {"arguments": {"city": "Lima"}}}]),
)
def test_nothing_but_a_storefront_is_ever_planned(harmless, forbidden, sentence, hints):
    entity = Entity(id="any", name="Any", endpoint="https://example.org/mcp", hints=hints)
    tools = Discovery.from_json({"tools": [*forbidden, *harmless]}).tools
    plan = planner_for(read(sentence)).plan_entity(Chosen(entity, [0]), tools)
    planned = {step.tool for step in (*plan.steps, *plan.waiting)}
    assert planned <= {tool["name"] for tool in harmless}
    assert planned or plan.actions or not harmless
