"""See an MCP server as the city would, before submitting it."""

import argparse
import asyncio
import json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", help="the server's MCP endpoint, such as http://127.0.0.1:3000/mcp")
    parser.add_argument(
        "--credential",
        action="append",
        default=[],
        metavar="HEADER=VARIABLE",
        help="send a header whose value is in a GTA7_ENTITY_ variable",
    )
    parser.add_argument("--json", action="store_true", help="print the structured report")


def run(arguments: argparse.Namespace) -> int:
    print(asyncio.run(_check(arguments.url.strip(), arguments.credential, as_json=arguments.json)))
    return 0


async def _check(url: str, credentials: list[str], *, as_json: bool) -> str:
    from contextlib import aclosing
    from dataclasses import replace

    from api.config.services import Services
    from api.config.settings import Settings
    from api.toolsets.city.check_report import report_lines
    from api.toolsets.city.wiring import open_city
    from orchestrator.joining.check import inspect

    async with aclosing(Services(Settings.load(hosted=False))) as services:
        city = services.use(open_city)
        city.client.check_address(url)
        entity = city.registry.validate(
            {"id": "checked", "name": "checked", "endpoint": url, "credentials": dict(map(_credential, credentials))}
        )
        vocabulary, _ = await city.vocabulary()
        report = await inspect(city.client, entity, vocabulary, city.locale)
    report = replace(report, advice=(*report.advice, *_before_joining(url, has_login=bool(credentials))))
    if as_json:
        return json.dumps(report.as_json(), ensure_ascii=False, indent=2)
    return "\n".join(["The city can use this server.", *report_lines(report)])


def _credential(flag: str) -> tuple[str, str]:
    from api.config.settings import CREDENTIAL_PREFIX
    from api.errors import ApiError

    header, _, variable = flag.partition("=")
    if not variable.startswith(CREDENTIAL_PREFIX):
        raise ApiError("invalid", "--credential takes a variable's name, as in Authorization=GTA7_ENTITY_TOKEN.")
    return header, variable


def _before_joining(url: str, *, has_login: bool) -> list[str]:
    from orchestrator.client import EntityError
    from orchestrator.client.transports.address_guard import check_url

    advice = ["submit_entity sends no credential: ask the keeper to register this server."] if has_login else []
    try:
        check_url(url, allow_private=False)
    except EntityError:
        advice.append("A hosted city takes only public https addresses: deploy the server before you submit it.")
    return advice
