"""See an MCP server as the city would, before submitting it."""

import argparse
import asyncio
import json
from contextlib import aclosing
from pathlib import Path
from typing import Any


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", help="the server's MCP endpoint, such as http://127.0.0.1:3000/mcp")
    parser.add_argument("--description", default="", help="what the server offers, as you would submit it")
    parser.add_argument("--hints", type=Path, metavar="FILE", help="try the hints in a JSON file")
    parser.add_argument(
        "--credential",
        action="append",
        default=[],
        metavar="HEADER=VARIABLE",
        help="send a header whose value is in a GTA7_ENTITY_ variable",
    )
    parser.add_argument("--json", action="store_true", help="print the structured report")


def run(arguments: argparse.Namespace) -> int:
    entry = {
        "id": "checked",
        "name": "checked",
        "description": arguments.description,
        "endpoint": arguments.url.strip(),
        "credentials": dict(map(_read_credential, arguments.credential)),
        "hints": _read_hints(arguments.hints) if arguments.hints else None,
    }
    print(asyncio.run(_check(entry, as_json=arguments.json)))
    return 0


async def _check(entry: dict[str, Any], *, as_json: bool) -> str:
    from api.config.services import Services
    from api.config.settings import Settings
    from api.toolsets.city.check_report import report_lines
    from api.toolsets.city.wiring import open_city
    from orchestrator.joining.check import check_entity

    async with aclosing(Services(Settings.load(hosted=False))) as services:
        city = services.use(open_city)
        city.client.check_address(entry["endpoint"])
        vocabulary, _ = await city.vocabulary()
        report = await check_entity(city.client, city.registry.validate(entry), vocabulary, city.locale)
    report.advice += _advice_before_joining(entry["endpoint"], has_login=bool(entry["credentials"]))
    if as_json:
        return json.dumps(report.to_json(), ensure_ascii=False, indent=2)
    return "\n".join(["The city can use this server.", *report_lines(report)])


def _read_hints(path: Path) -> object:
    from api.errors import ApiError
    from store.json_text import parse_json

    try:
        return parse_json(path.read_bytes(), str(path))
    except OSError as error:
        raise ApiError("invalid", f"--hints takes a JSON file, and {path} cannot be read: {error.strerror}.") from None


def _read_credential(flag: str) -> tuple[str, str]:
    from api.config.settings import CREDENTIAL_PREFIX
    from api.errors import ApiError

    header, _, variable = flag.partition("=")
    if not variable.startswith(CREDENTIAL_PREFIX):
        raise ApiError("invalid", "--credential takes a variable's name, as in Authorization=GTA7_ENTITY_TOKEN.")
    return header, variable


def _advice_before_joining(url: str, *, has_login: bool) -> list[str]:
    from orchestrator.client import EntityError
    from orchestrator.client.transports.address_guard import check_url

    advice = ["submit_entity sends no credential: ask the keeper to register this server."] if has_login else []
    try:
        check_url(url, allow_private=False)
    except EntityError:
        advice.append("A hosted city takes only public https addresses: deploy the server before you submit it.")
    return advice
