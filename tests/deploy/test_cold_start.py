"""What a cold start may load before it lists the tools: the SDK, and the city as far as its calls."""

import subprocess
import sys
from importlib.metadata import packages_distributions
from importlib.util import find_spec

from tests.support.product import environment_in

SDK_ALONE = "import mangum, mcp.server, mcp.server.streamable_http_manager, starlette.applications, zoneinfo"
LIST_TOOLS = """
import api.index, api.toolsets.registry
for tool in api.toolsets.registry.TOOLS.values():
    tool.input_schema()
"""
LIBRARIES_BESIDE_THE_SDK = {"certifi", "h11", "httpcore", "text_to_num", "tzdata"}
OUR_PACKAGES = {"api", "common", "demo_entities", "lexicon", "orchestrator", "store", "tutor"}
LOADED_BY_A_CALL = [
    "api.oauth.provider",
    "api.http_app.routers",
    "demo_entities.servers",
    "orchestrator.answer.answer",
    "orchestrator.booking.state",
    "orchestrator.client.oauth.entity_login",
    "orchestrator.joining.approval",
    "tutor.exercise.interview",
]


def modules_loaded_by(program, folder):
    command = [sys.executable, "-c", f"{program}\nimport sys; print(*sys.modules)"]
    return subprocess.check_output(command, env=environment_in(folder), text=True).split()


def libraries_among(modules):
    return {module.partition(".")[0] for module in modules} & set(packages_distributions()) - OUR_PACKAGES


def test_listing_the_tools_loads_nothing_that_only_some_calls_need(tmp_path):
    loaded = modules_loaded_by(LIST_TOOLS, tmp_path)
    of_the_sdk = libraries_among(modules_loaded_by(SDK_ALONE, tmp_path))
    assert "mcp" in libraries_among(loaded)
    assert libraries_among(loaded) - of_the_sdk <= LIBRARIES_BESIDE_THE_SDK
    for module in LOADED_BY_A_CALL:
        assert find_spec(module), f"{module} was renamed: name it here as it is now"
        assert module not in loaded
