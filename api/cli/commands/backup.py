"""Write all data, from whichever store is set, to one archive."""

import argparse
import asyncio
import os
from datetime import UTC, datetime
from pathlib import Path

from api.errors import ApiError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", type=Path, help="a file or a folder; default: gta7-backup-TIME.json here")
    parser.add_argument("--public-only", action="store_true", help="leave out lessons, interview logs and sign-ins")
    parser.add_argument("--overwrite", "--force", action="store_true", help="replace the file if it exists")


def run(arguments: argparse.Namespace) -> int:
    from api.config.settings import Settings
    from api.config.stores import open_private, open_public
    from store.archive import Archive
    from store.backends.base import Unconfigured
    from store.backends.files import replace_file

    path = (arguments.file or Path()).expanduser()
    if path.is_dir():
        path /= f"gta7-backup-{datetime.now(UTC):%Y%m%d-%H%M%S}.json"
    if path.exists() and not (arguments.overwrite and path.is_file()):
        raise ApiError("conflict", f"{path} exists. Choose another name, or add --overwrite to replace a file.")

    settings = Settings.load(hosted=False)
    public, private = open_public(settings), None if arguments.public_only else open_private(settings)
    if private and isinstance(private.backend, Unconfigured) and not isinstance(public.backend, Unconfigured):
        raise ApiError("not_configured", f"{private.backend.advice} If there is no private data, add --public-only.")
    archive = asyncio.run(Archive.collect(public, private))
    content = archive.format()
    Archive.parse(content, "The backup")
    try:
        target = path.resolve()
        replace_file(target, content, draft=target.with_name(f".gta7-{os.getpid()}.tmp"), private=True)
    except OSError as error:
        raise ApiError("not_stored", f"Cannot write {path}: {error.strerror}. Choose another place.") from None

    print(f"Wrote {path}: {len(archive.public)} public and {len(archive.private)} private documents.")
    print("It is not encrypted: keep it out of the repository.")
    return 0
