import json
import os
import socket
import subprocess

import pytest
from mcp import Client, StdioServerParameters

from api.cli import main
from api.config.env_file import read_env_file
from api.config.settings import Settings
from api.errors import ApiError
from api.toolsets.registry import TOOLSETS
from tests.support.product import GTA7, environment_in, served


def gta7(folder, *words, **environment):
    return subprocess.run([*GTA7, *words], env=environment_in(folder, **environment), capture_output=True, text=True)


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with served(tmp_path_factory.mktemp("served")) as url:
        yield url


@pytest.mark.parametrize(("mode", "version"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
async def test_the_official_client_is_served_in_both_eras(url, mode, version):
    async with Client(f"{url}/mcp", mode=mode) as client:
        answer = await client.call_tool("orchestrate", {"request": "pizza for 4"})
        refusal = await client.call_tool("get_entity", {"id": "nobody"})
        assert client.protocol_version == version
    assert answer.structured_content["results"][0]["items"][0]["name"] == "Forno da Praça"
    assert (refusal.is_error, refusal.structured_content["error"]["code"]) == (True, "not_found")


async def test_stdio_serves_one_family(tmp_path):
    server = StdioServerParameters(
        command=GTA7[0], args=[*GTA7[1:], "stdio", "--tools", "city"], env=environment_in(tmp_path)
    )
    async with Client(server) as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == list(TOOLSETS["city"].tools)
        assert (await client.call_tool("orchestrate", {"request": "pizza"})).structured_content["results"]


def test_ask_prints_the_answer(tmp_path):
    assert json.loads(gta7(tmp_path, "ask", "pizza", "pra", "4", "--json").stdout)["slots"]["people"] == 4


def test_accents_are_read_under_an_ascii_locale(tmp_path):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "GTA7_MAGIC_WORD": ""}
    assert json.loads(gta7(tmp_path, "ask", "jantar amanhã", "--json", **ascii_only).stdout)["slots"]["date"]


def test_with_no_command_the_commands_are_listed(capsys):
    assert main([]) == 2
    assert "doctor" in capsys.readouterr().err


def test_setup_warns_of_a_project_that_is_not_there(tmp_path):
    assert "typo is not a folder" in gta7(tmp_path, "setup", "codex", "--print", "--project", "typo").stderr


@pytest.mark.parametrize("words", [["--env-file", "absent.env", "doctor"], ["doctor", "--env-file", "absent.env"]])
def test_the_env_file_may_be_named_before_or_after_the_command(words, capsys):
    assert main(words) == 1
    assert "Cannot read absent.env" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "cause"),
    [(["ask", " "], "empty"), (["serve", "--host", "::1"], "--hosted"), (["serve", "--port", "x"], "PORT")],
)
def test_a_mistake_is_one_line_and_no_traceback(tmp_path, words, cause):
    failed = gta7(tmp_path, *words)
    [line] = failed.stderr.splitlines()
    assert (failed.returncode, cause in line) == (1, True)


def test_a_reader_that_leaves_early_gets_no_traceback(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe:
        asked = subprocess.run(
            [*GTA7, "ask", "pizza"], env=environment_in(tmp_path), stdout=pipe, stderr=subprocess.PIPE
        )
    assert (asked.returncode, asked.stderr) == (141, b"")


def test_a_taken_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert f"port {port}" in gta7(tmp_path, "serve", "--port", port).stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("GTA7_TOOL_TIMEOUT_MS", "8s"),
        ("GTA7_TIMEZONE", "Mars/Olympus"),
        ("GTA7_SECRET", "hunter2"),
        ("TUTOR_AGENT", "gpt"),
    ],
)
def test_a_bad_setting_is_named_and_its_value_is_not_echoed(name, value):
    with pytest.raises(ApiError, match=name) as refusal:
        Settings.load(hosted=True, environment={name: value})
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_env_file_is_read_as_written_however_it_was_saved(tmp_path, encoding, newline):
    lines = "# A note\n\nGTA7_MAGIC_WORD=abre-te sésamo\n"
    lines += 'export GTA7_SECRET="a${HOME}b"\nDATABASE_URL=x?a=1&b=2\nTUTOR_PORT='
    (file := tmp_path / ".env").write_text(lines, encoding, newline=newline)
    assert read_env_file(file) == {
        "GTA7_MAGIC_WORD": "abre-te sésamo",
        "GTA7_SECRET": "a${HOME}b",
        "DATABASE_URL": "x?a=1&b=2",
        "TUTOR_PORT": "",
    }


@pytest.mark.parametrize("mistake", ['GTA7_SECRET="hunter2', "GTA7_SECRET hunter2", "hunter2"])
def test_a_mistake_in_an_env_file_is_named_by_its_line_alone(tmp_path, mistake):
    (file := tmp_path / ".env").write_text(f"TUTOR_PORT=1\n\n{mistake}\n")
    with pytest.raises(ApiError, match="line 3") as refusal:
        read_env_file(file)
    assert "hunter2" not in str(refusal.value).removeprefix(str(file))


def test_an_env_file_fills_in_for_the_environment(tmp_path):
    (file := tmp_path / ".env").write_text("GTA7_CURRENCY=EUR")
    for environment, currency in (({}, "EUR"), ({"GTA7_CURRENCY": "USD"}, "USD")):
        answer = gta7(tmp_path, "--env-file", str(file), "ask", "pizza up to 30 each", "--json", **environment)
        assert json.loads(answer.stdout)["slots"]["currency"] == currency


def test_another_programs_variable_is_passed_on_as_it_is():
    theirs = {"OLDPWD": "/home/jos\udce9", "PS1": "$ "}
    assert Settings.load(hosted=False, environment=theirs).child_environment == theirs


def test_a_child_process_gets_none_of_our_secrets():
    secrets = [
        "GTA7_MAGIC_WORD",
        "GTA7_GITHUB_TOKEN",
        "GTA7_ENTITY_X",
        "DATABASE_URL",
        "OPENAI_API_KEY",
        "TUTOR_AGENT_KEY",
    ]
    settings = Settings.load(hosted=False, environment=dict.fromkeys([*secrets, "PATH"], "value"))
    assert settings.child_environment == {"PATH": "value"}


@pytest.mark.skipif(os.name == "nt", reason="Windows has no catchable SIGTERM")
def test_a_signal_ends_stdio_while_its_input_is_still_open(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*GTA7, "stdio"], env=environment_in(tmp_path), **pipes) as process:
        print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"}), file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["id"] == 1
        process.terminate()
        assert process.wait(30) == 0
