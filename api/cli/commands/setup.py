"""Register this server with Claude Code or Codex, or print the configuration."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from api.errors import ApiError

NAME = "gta7-city"
_WHERE = {
    "claude": "Add this to claude_desktop_config.json for Claude Desktop, or to a project's .mcp.json for Claude Code:",
    "codex": "Add this to ~/.codex/config.toml:",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("client", choices=tuple(_WHERE))
    parser.add_argument("--tools", choices=("city", "lessons", "exercise"), help="one toolset only")
    parser.add_argument("--project", metavar="DIR", help="the interview exercise's folder")
    parser.add_argument("--print", action="store_true", help="change nothing, and print the configuration")


def run(arguments: argparse.Namespace) -> int:
    command, environment = _server_command(arguments.tools), _server_environment(arguments.project)
    project = environment.get("TUTOR_PROJECT_ROOT")
    if project and not Path(project).is_dir():
        print(f"Warning: {project} is not a folder, so the exercise's tools will refuse.", file=sys.stderr)
    program = None if arguments.print else shutil.which(arguments.client)
    if program is None:
        missing = "" if arguments.print else f"`{arguments.client}` is not on PATH. "
        print(f"{missing}{_WHERE[arguments.client]}", file=sys.stderr)
        print((_as_json if arguments.client == "claude" else _as_toml)(command, environment))
        return 0
    scope = ["--scope", "user"] if arguments.client == "claude" else []
    variables = [word for name, value in environment.items() for word in ("--env", f"{name}={value}")]
    add = [program, "mcp", "add", *scope, NAME, *variables, "--", *command]
    complaint = _run(add)
    if complaint and "already exists" in complaint:  # Codex replaces an entry; Claude Code does not.
        complaint = _run([program, "mcp", "remove", *scope, NAME]) or _run(add)
    if complaint:
        raise ApiError(
            "unavailable", f"`{arguments.client} mcp add` failed: {complaint}\nUse --print to configure it by hand."
        )
    print(f"{NAME} is registered with {arguments.client}. Start a new chat to use it.")
    return 0


def _server_command(toolset: str | None) -> list[str]:
    """Returns the command with its full path, since a client does not have this shell's PATH."""
    script = Path(sysconfig.get_path("scripts"), "gta7.exe" if os.name == "nt" else "gta7")
    program = [str(script)] if script.is_file() else [sys.executable, "-P", "-m", "api"]
    return [*program, "stdio", *(["--tools", toolset] if toolset else [])]


def _server_environment(project: str | None) -> dict[str, str]:
    """Returns the folders, port and agent that are set here, but no secret: a client's configuration is plain text."""
    from api.config.settings import Settings

    settings = Settings.load(hosted=False, TUTOR_PROJECT_ROOT=project)
    carried = {"chosen_data_dir", "chosen_private_dir", "project_root", "port", "agent", "agent_url", "agent_model"}
    chosen = settings.model_dump(by_alias=True, include=carried, exclude_unset=True)
    return {name: str(value) for name, value in chosen.items()}


def _run(command: list[str]) -> str | None:
    """Runs the client's command, and returns its complaint if it failed."""
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace", timeout=60
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    return ((done.stderr + done.stdout).strip() or f"status {done.returncode}") if done.returncode else None


def _as_json(command: list[str], environment: dict[str, str]) -> str:
    server = {"command": command[0], "args": command[1:], "env": environment}
    return json.dumps({"mcpServers": {NAME: server}}, indent=2)


def _as_toml(command: list[str], environment: dict[str, str]) -> str:
    def quoted(value: str | list[str]) -> str:
        return json.dumps(value, ensure_ascii=False)  # JSON's strings and arrays are also TOML's.

    lines = [f"[mcp_servers.{NAME}]", f"command = {quoted(command[0])}", f"args = {quoted(command[1:])}"]
    return "\n".join([*lines, *(f"env.{name} = {quoted(value)}" for name, value in environment.items())])
