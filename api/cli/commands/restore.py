"""Load an archive from `gta7 backup` into whichever store is set."""

import argparse
import asyncio
from pathlib import Path

from api.errors import ApiError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path)
    parser.add_argument("--overwrite", "--force", action="store_true", help="replace documents that hold other data")
    parser.add_argument(
        "--new-secret", action="store_true", help="make GTA7_SECRET the secret of a GitHub store that had another"
    )


def run(arguments: argparse.Namespace) -> int:
    try:
        content = arguments.file.expanduser().read_bytes()
    except OSError as error:
        raise ApiError("not_found", f"Cannot read {arguments.file}: {error.strerror}.") from None
    asyncio.run(_restore(content, str(arguments.file), overwrite=arguments.overwrite, new_secret=arguments.new_secret))
    return 0


async def _restore(content: bytes, label: str, *, overwrite: bool, new_secret: bool) -> None:
    from api.config.settings import Settings
    from api.config.stores import open_private, open_public
    from store.archive import Archive, Restoration
    from store.backends.encrypted import Encrypted
    from store.backends.github.stale_reads import StaleReadGuard
    from store.errors import StoreError

    archive, settings = Archive.parse(content, label), Settings.load(hosted=False)
    public, private = open_public(settings, seeded=False), open_private(settings)
    plans = [await Restoration.plan(public, archive.public, overwrite=overwrite)]
    backend = private.backend.inner if isinstance(private.backend, StaleReadGuard) else None
    if new_secret and isinstance(backend, Encrypted):
        await backend.adopt_secret()
    plans.append(await Restoration.plan(private, archive.private, overwrite=overwrite))
    try:
        for plan in plans:
            await plan.carry_out()
    except StoreError as error:
        cause = error.details.get("warning", error)
        raise StoreError(error.code, f"{cause} The restore is unfinished: run it again to go on.") from None

    written = [len(plan.values) for plan in plans]
    print(f"Restored {written[0]} public documents to {public.kind} and {written[1]} private ones to {private.kind}.")
    same = len(archive.public) + len(archive.private) - sum(written)
    if same:
        print(f"Already there: {same}.")
