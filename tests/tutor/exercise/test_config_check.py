import json

import pytest

from api.cli.doctor.settings import examine_settings
from tests.tutor.exercise.roles import PYTEST
from tests.tutor.exercise.shop import write
from tutor.exercise.config_check import check_catalog
from tutor.exercise.project.catalog import Catalog
from tutor.exercise.project.folder import SAMPLE

TODO = {"id": "slug", "title": "slug", "files": [PYTEST.source], "test_files": [PYTEST.test_file]}


def faults(folder):
    return "\n".join(text for level, text in check_catalog(Catalog.open(folder)) if level != "ok")


def test_a_sound_exercise_has_no_fault(tmp_path):
    assert faults(PYTEST.build(tmp_path)) == faults(SAMPLE) == ""


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"test_raport": "a.xml"}, "test_raport is not a key. Did you mean test_report?"),
        ({"hintsInOrder": True}, "Did you mean hints_in_order?"),
        ({"sandbox": {"allowed_path": []}}, "sandbox.allowed_path is not a key. Did you mean allowed_paths?"),
        ({"todos": [{**TODO, "hints": {"4": "a"}}]}, "todos[0].hints.4 is not a key, and is ignored"),
        ({"todos": [{**TODO, "files": ["src/txet.py"]}]}, "src/txet.py is missing"),
        ({"todos": [{**TODO, "files": ["lib/a.py"]}]}, "outside the exercise's sandbox"),
        ({"todos": [{**TODO, "test_files": []}], "title": ""}, "The TODO slug has no tests"),
        ({"todos": [{**TODO, "tests": ["jions"]}]}, "has 'jions' in its name"),
        ({"todos": [TODO]}, "count for no TODO: 'test_takes_nothing', 'test_two_give_two_letters'"),
        ({"todos": [{**TODO, "test_files": [PYTEST.source]}]}, "src/text.py holds both a TODO and tests"),
        ({"api_contract_path": "src/API.md"}, "src/API.md is missing"),
        ({"test_report": "../a.xml"}, "test_report must be an .xml file inside"),
    ],
)
def test_a_mistake_is_named(tmp_path, changes, fault):
    assert fault in faults(PYTEST.build(tmp_path, with_hidden=False, **changes))


async def test_the_doctor_checks_every_exercise_and_names_a_misspelt_required_key(tmp_path, start):
    PYTEST.build(tmp_path / "roles/front", "front")
    write(tmp_path, {"roles/back/.tutor/config.json": json.dumps({"exo": "back", "test_comand": "x", "todos": [TODO]})})
    findings = list(examine_settings(start(TUTOR_PROJECT_ROOT=str(tmp_path / "roles")).settings))
    [problem] = [finding.text for finding in findings if finding.level == "problem"]
    assert "test_comand is not a key. Did you mean test_command?" in problem
    assert any("'front' is in" in finding.text for finding in findings)
