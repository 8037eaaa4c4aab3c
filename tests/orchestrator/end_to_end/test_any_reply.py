import datetime as dt
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.vocabulary.vocabulary import load_vocabulary
from orchestrator.answer.answer import build_answer
from orchestrator.answer.structured import answer_model
from orchestrator.answer.text import answer_text
from orchestrator.execute import StepReply
from orchestrator.parsing.reply import read_reply
from orchestrator.plan import Plan, PlannedEntity, Query
from orchestrator.planning.query import Question, understand
from orchestrator.planning.steps import EntityPlan, Step
from orchestrator.records.entity import Entity
from orchestrator.registry.index import EntityIndex

NOW = dt.datetime(2026, 11, 4, 12, tzinfo=dt.UTC)
BAR = Entity(id="bar", name="Bar", endpoint="https://bar.example/mcp", tags=("food", "music"))
INDEX = EntityIndex({"bar": BAR}, load_vocabulary())
SENTENCES = [
    "jantar pra 3 hoje e depois um show, até R$ 90 cada, sou alérgico a amendoim",
    "the best rated dinner and then a concert, no samba. Peanut allergy",
]
KEYS = """name title id price price_per_night total_price currency amount rating url image address area capacity
date time end_date timezone status venue legs items allergens category description count is_free"""
VALUES = ["amendoim", "R$ 40/noite", "0001-01-01T00:30Z", "9999-12-31T23:00:00-12:00", "2026-11-04T20:00:00Z", "21:00"]
VALUES += ["Asia/Tokyo", "https://a.example", "javascript:x()", "USD", "Lua", "\ud800", 0, 1, 35.555, 10**11, 10**400]
values = st.recursive(
    st.sampled_from(VALUES) | st.none() | st.booleans() | st.floats(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=3),
    max_leaves=4,
)
rows = st.dictionaries(st.sampled_from(KEYS.split()), values, max_size=6).map(lambda row: {"name": "Sol"} | row)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.sampled_from(SENTENCES), st.lists(rows, max_size=4))
def test_any_reply_gives_a_sendable_answer_without_the_allergen_whose_refs_are_found_again(sentence, reply):
    question = Question(sentence)
    request = understand(question, INDEX, today=NOW.date(), currency="BRL")
    query = Query(question, request, INDEX, NOW.date(), "BRL", now=NOW)
    planned = PlannedEntity(BAR, [0, 1], plan=EntityPlan([Step(BAR, "search", (), [0, 1])]))
    parsed = read_reply({"structuredContent": {"items": reply}}, INDEX.vocabulary, today=NOW.date(), currency="BRL")

    answer = build_answer(Plan(query, [planned], {}), [[StepReply(parsed.items, parsed.text)]])
    data = answer_model(answer).to_json()
    json.dumps([answer_text(answer), data], allow_nan=False, ensure_ascii=False).encode()
    shown = [item for holder in [*data["results"], *data["combinations"]] for item in holder["items"]]
    assert "amendoim" not in json.dumps(shown)
    assert all(answer.find(item["ref"]).item.name == item["name"] for item in shown)
    assert all((item["url"] or "https://").startswith("https://") for item in shown)
