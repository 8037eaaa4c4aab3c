import json
import os
import tomllib
from pathlib import Path

import pytest

from api.cli import main
from tests.tutor.lessons.stand_ins import StandIn, needs_shebangs


@pytest.fixture
def setup(tmp_path, monkeypatch):
    def setup(*words, path=tmp_path):
        environment = {"PATH": str(path), "TUTOR_DATA_DIR": "my lessons", "GTA7_MAGIC_WORD": "hush"}
        with monkeypatch.context() as patch:
            patch.chdir(tmp_path)
            patch.setattr(os, "environ", environment)
            return main(["setup", *words])

    return setup


@needs_shebangs
@pytest.mark.parametrize(("client", "scope"), [("claude", ["--scope", "user"]), ("codex", [])])
def test_the_server_is_registered_with_whole_paths_and_no_secret(setup, tmp_path, client, scope):
    stand_in = StandIn(tmp_path, client)
    assert setup(client, "--tools", "lessons", path=stand_in.folder) == 0
    (words,) = [run["words"] for run in stand_in.runs]
    options, command = words[: words.index("--")], words[words.index("--") + 1 :]
    assert options == ["mcp", "add", *scope, "gta7-city", "--env", f"TUTOR_DATA_DIR={tmp_path / 'my lessons'}"]
    assert Path(command[0]).is_file() and command[-3:] == ["stdio", "--tools", "lessons"]


@needs_shebangs
def test_running_it_again_replaces_the_entry(setup, tmp_path):
    claude = StandIn(tmp_path, "claude", {"complaint": "MCP server gta7-city already exists in user config"})
    assert setup("claude", path=claude.folder) == 0
    assert [run["words"][1] for run in claude.runs] == ["add", "remove", "add"]


@needs_shebangs
def test_any_other_complaint_is_shown_and_removes_nothing(setup, tmp_path, capsys):
    claude = StandIn(tmp_path, "claude", {"complaint": "The disk is full"})
    assert setup("claude", path=claude.folder) == 1
    assert "The disk is full" in capsys.readouterr().err and len(claude.runs) == 1


@pytest.mark.parametrize(
    ("client", "parse", "section"), [("claude", json.loads, "mcpServers"), ("codex", tomllib.loads, "mcp_servers")]
)
def test_without_the_client_its_configuration_is_printed(setup, tmp_path, capsys, client, parse, section):
    project = tmp_path / 'the "Zoë" \\ project'
    assert setup(client, "--project", str(project)) == 0
    server = parse(capsys.readouterr().out)[section]["gta7-city"]
    assert server["args"][-1] == "stdio" and server["env"]["TUTOR_PROJECT_ROOT"] == str(project)
