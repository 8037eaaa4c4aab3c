import subprocess
import sys

from tests.support.product import environment_in

PROGRAM = """
import sys, api.index, api.toolsets.registry
for tool in api.toolsets.registry.TOOLS.values():
    tool.input_schema()
print(*sys.modules)
"""
LIBRARIES = {"fsrs", "github", "httpx", "psycopg", "selectolax", "text_to_num", "tree_sitter"}
OURS = {"api.oauth.endpoints", "demo_entities.servers", "lexicon.vocabulary.vocabulary", "tutor.exercise.interview"}


def test_listing_the_tools_loads_nothing_that_only_a_call_needs(tmp_path):
    loaded = subprocess.check_output([sys.executable, "-c", PROGRAM], env=environment_in(tmp_path), text=True).split()
    assert "api.index" in loaded
    assert (LIBRARIES | OURS) & set(loaded) == set()
