"""Check the settings, the stores, the data files and each entity, and say how to fix what is wrong."""

import argparse
import asyncio
from collections import Counter
from collections.abc import Iterable

from api.cli.doctor.findings import Finding


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--hosted", action="store_true", help="judge by the rules of a deployment, not of this machine")
    parser.add_argument("--project", metavar="DIR", help="the folder of an interview exercise to check, or of several")


def run(arguments: argparse.Namespace) -> int:
    levels = asyncio.run(_examine(hosted=arguments.hosted, project=arguments.project))
    print(f"Problems: {levels['problem']}. Warnings: {levels['warning']}.")
    return 1 if levels["problem"] else 0


async def _examine(*, hosted: bool, project: str | None) -> Counter[str]:
    from contextlib import aclosing

    from api.cli.doctor.entities import examine_entities
    from api.cli.doctor.records import examine_private_records, examine_records
    from api.cli.doctor.settings import examine_settings
    from api.cli.doctor.stores import examine_private_store, examine_public_store
    from api.config.services import Services
    from api.config.settings import Settings
    from api.toolsets.city.wiring import open_city

    settings = Settings.load(hosted=hosted, TUTOR_PROJECT_ROOT=project)
    said: set[Finding] = set()
    _report("Settings", examine_settings(settings), said)
    async with aclosing(Services(settings)) as services:
        _report("Stores", await examine_public_store(services) + await examine_private_store(services), said)
        city = services.use(open_city)
        _report("Data", await examine_records(city) + await examine_private_records(services.private), said)
        _report("Entities", await examine_entities(city), said)
    return Counter(finding.level for finding in said)


def _report(title: str, findings: Iterable[Finding], said: set[Finding]) -> None:
    """Prints a section's findings. One cause, such as a store that is down, is said only once."""
    new = [finding for finding in dict.fromkeys(findings) if finding not in said]
    if not new:
        return
    said.update(new)
    print(title)
    for finding in new:
        # Files and entities supply some of the text, and must not be able to drive the terminal.
        text = "".join(character if character.isprintable() else " " for character in finding.text)
        print(f"  {finding.level:8} {text}")
    print(flush=True)
