"""Plans a request against one tool, with no server."""

import datetime as dt
import json
from zoneinfo import ZoneInfo

from lexicon.vocabulary.vocabulary import load_vocabulary
from orchestrator.client import EntityTool
from orchestrator.planning.query import Question, understand
from orchestrator.planning.select_entities import Chosen
from orchestrator.planning.steps import Planner
from orchestrator.records.entity import Entity
from orchestrator.registry.index import EntityIndex

TODAY = dt.date(2026, 11, 4)
ZONE = ZoneInfo("America/Sao_Paulo")
INDEX = EntityIndex({}, load_vocabulary())


def tool(name, properties, required=(), description=""):
    nodes = {key: {"type": node} if isinstance(node, str) else node for key, node in properties.items()}
    schema = {"type": "object", "properties": nodes, "required": list(required)}
    return EntityTool(name, description, schema, {}, "")


def request_of(sentence, /, **facts):
    return understand(Question(sentence, facts=facts), INDEX, today=TODAY, currency="BRL")


def planner_for(request):
    return Planner(request, INDEX.vocabulary, "BRL", ZONE)


def chosen(entity_id, hints=None, parts=1):
    record = {"id": entity_id, "name": entity_id.title(), "endpoint": "https://shop.example/mcp", "hints": hints or {}}
    return Chosen(Entity.model_validate(record), list(range(parts)))


def steps_of(request, listed, *, entity_id="shop", hints=None):
    """Returns the steps that are ready, and then those that wait."""
    entity = chosen(entity_id, {listed.name: {"storefront": True, **(hints or {})}}, len(request.parts))
    plan = planner_for(request).plan_entity(entity, [listed])
    return [*plan.steps, *plan.waiting]


def rows_of(path):
    """Returns the cells of each line of a table that is not blank or a comment."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return [[cell.strip() for cell in line.split("|")] for line in lines if line and not line.startswith("#")]


def node_of(kind, description=""):
    """Returns the schema of a table's row: a type, "date-time", or an enum's values with " = " before a default."""
    kind, _, default = kind.partition(" = ")
    node = {"type": kind}
    if "," in kind:
        node = {"type": "string", "enum": kind.split(", ")}
    elif kind == "array":
        node = {"type": "array", "items": {"type": "string"}}
    elif kind == "date-time":
        node = {"type": "string", "format": kind}
    return node | {"description": description} | ({"default": default} if default else {})


def parsed(value):
    try:
        return json.loads(value)
    except ValueError:
        return value


def values_of(text=""):
    """Reads a query string, with JSON values where they parse."""
    return {name: parsed(value) for name, _, value in (pair.partition("=") for pair in text.split("&") if pair)}
