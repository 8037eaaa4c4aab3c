import asyncio
import json
import socket

import pytest

from demo_entities.city import ENTITIES
from tests.store.github import TOKEN
from tests.store.instances import SECRET, put
from tests.support.product import WORD


@pytest.fixture
def data(tmp_path):
    (tmp_path / "data").mkdir()
    return tmp_path / "data"


def lines(output, level):
    return "\n".join(line for line in output.splitlines() if line.startswith(f"  {level} "))


def test_a_new_city_is_healthy_on_any_backend_and_stays_untouched(gta7, backend, github, tmp_path):
    github.private = True
    status, output = gta7("doctor", **backend | {"GTA7_GITHUB_BRANCH": ""})
    assert status == 0 and output.endswith("Problems: 0. Warnings: 0.\n"), output
    assert all(f"{entity['id']} answers" in output for entity in ENTITIES)
    assert not any(secret in output for secret in (WORD, SECRET, TOKEN))
    assert github.commits == [] and list(tmp_path.iterdir()) == []


def test_every_fault_in_the_files_is_reported_in_one_run(gta7, data):
    (data / "residents.json").write_text('[\n{"id": "ana"')
    (data / "entities.json").write_text(json.dumps([*ENTITIES, {"id": "Bad Id\x1b[2J", "name": "x"}]))
    (data / "lexicon.json").write_text('{"synonims": []}')
    garbled = "Salão “É”".encode().decode("latin-1")
    submissions = [{"id": "salon", "name": garbled, "tags": ["caf\ufffd"]}, {"id": "fine", "name": "SÃO JOÃO à Sé"}]
    (data / "submissions.json").write_text(
        json.dumps([entry | {"endpoint": "https://x.test"} for entry in submissions])
    )
    status, output = gta7("doctor")
    problems, warnings = lines(output, "problem"), lines(output, "warning")
    assert status == 1 and "\x1b" not in output
    assert "residents.json is not valid JSON at line 2" in problems and "Bad Id" in problems and "synonyms" in problems
    assert "salon.name" in warnings and "'Salão “É”'" in warnings and "salon.tags[0]" in warnings
    assert "fine" not in warnings


def test_a_damaged_private_document_is_a_problem(gta7, instances):
    asyncio.run(put(private := instances.private(), "lessons/abcdef", {}))
    assert "Private documents: 1 readable" in gta7("doctor")[1]
    private.backend.path("lessons/abcdef").write_text("")
    status, output = gta7("doctor")
    assert status == 1 and "lessons/abcd….json in TUTOR_DATA_DIR is empty" in lines(output, "problem")


def test_one_cause_is_one_problem(gta7, github):
    output = gta7("doctor", **github.environment | {"GTA7_GITHUB_TOKEN": "expired"})[1]
    assert output.count("Bad credentials") == 1 and "Problems: 1." in output


def test_an_entity_that_does_not_answer_is_a_problem_unless_disabled(gta7, data):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        entity = {"name": "Gone", "endpoint": f"http://127.0.0.1:{closed.getsockname()[1]}/mcp", "tags": ["food"]}
        hinted = ENTITIES[0] | {"hints": {"no_such_tool": {"priceIn": "cents"}}}
        entities = [entity | {"id": "gone"}, entity | {"id": "resting", "enabled": False}, hinted]
        (data / "entities.json").write_text(json.dumps(entities))
        status, output = gta7("doctor")
    assert status == 1 and "gone:" in lines(output, "problem") and "resting" in lines(output, "ok")
    assert "does not list: no_such_tool" in lines(output, "warning")


def test_a_public_repository_and_a_protected_branch_are_warned_of(gta7, github):
    github.protected = {"main"}
    status, output = gta7("doctor", **github.environment)
    assert status == 0 and "residents and submitters' contacts are public" in lines(output, "warning")
    assert "GTA7_GITHUB_BRANCH" in lines(output, "warning")


def test_a_token_that_cannot_write_and_a_wrong_secret_are_problems(gta7, github, instances):
    asyncio.run(put(instances.private(**github.environment), "lessons/a", {}))
    github.write_faults = ["read-only token"]
    status, output = gta7("doctor", **github.environment, GTA7_SECRET="another secret, also long enough to pass")
    assert status == 1 and "Read and write" in lines(output, "problem") and "GTA7_SECRET" in lines(output, "problem")
    assert "contacts are public" in lines(output, "warning")


@pytest.mark.parametrize(
    ("environment", "level", "advice"),
    [
        ({"GTA7_MAGIC_WORD": ""}, "warning", "GTA7_MAGIC_WORD is not set"),
        ({"GTA7_MAGIC_WORD": "short"}, "warning", "easy to guess"),
        ({"GTA7_MAGIC_WORD": SECRET}, "problem", "GTA7_SECRET is the magic word"),
        ({"GTA7_GITHUB_TOKN": "x"}, "warning", "Did you mean GTA7_GITHUB_TOKEN?"),
        ({"GTA7_GITHUB_TOKEN": "x"}, "problem", "GTA7_GITHUB_REPO"),
        ({"GTA7_ALLOW_PRIVATE": "1"}, "warning", "own network"),
        ({"TUTOR_AGENT": "compatible"}, "problem", "TUTOR_AGENT_URL"),
        ({"TUTOR_PROJECT_ROOT": "."}, "problem", "config.json does not exist"),
        ({"VERCEL": "1"}, "problem", "read-only"),
    ],
)
def test_a_setting_that_needs_attention_is_named(gta7, environment, level, advice):
    status, output = gta7("doctor", "--hosted", **environment)
    assert advice in lines(output, level) and status == (level == "problem")
