"""Stores opened as the app opens them, each like another instance, on a clock that the test moves."""

import asyncio
from dataclasses import replace

import pytest

from api.config.settings import Settings
from api.config.stores import open_private, open_public
from store.backends.encrypted import Encrypted
from store.backends.github.folder import GitHubFolder
from store.backends.github.repository import Repository
from store.backends.github.stale_reads import StaleReadGuard
from store.documents import Documents
from store.errors import StoreError
from store.timing import ON_GITHUB
from tests.store.github import REPOSITORY, TOKEN
from tests.support.product import environment_in

SECRET = "a secret for tests, long enough to pass"


class Clock:
    def __init__(self):
        self.seconds = 0

    def now(self):
        return self.seconds

    async def sleep(self, seconds):
        self.seconds += seconds
        await asyncio.sleep(0)


class Instances:
    def __init__(self, folder):
        self.folder, self.clock = folder, Clock()

    def public(self, **environment):
        return open_public(self._settings(environment))

    def private(self, **environment):
        return open_private(self._settings(environment))

    def on_github(self, github, branch="main", **timing):
        """Its pauses take no real time."""
        return Documents(
            StaleReadGuard(self._github_folder(github, branch, "data"), self._timing()), self._timing(**timing)
        )

    def sealed(self, github, secret=SECRET):
        encrypted = Encrypted(self._github_folder(github, "gta7-data", "private"), secret)
        return Documents(StaleReadGuard(encrypted, self._timing()), self._timing().uncached())

    def _settings(self, environment):
        return Settings.load(hosted=True, environment=environment_in(self.folder, **environment))

    def _github_folder(self, github, branch, folder):
        return GitHubFolder(Repository(REPOSITORY, TOKEN, github.url, self.clock.now), branch, folder)

    def _timing(self, **changes):
        return replace(ON_GITHUB, now=self.clock.now, sleep=self.clock.sleep, **changes)


class Refused(Exception):
    pass


def append(documents, item, name="residents", priority=True):
    """On purpose not idempotent, so that applying it twice shows."""
    return documents.change(
        name, lambda items: ([*(items or []), item], item), message=f"Add {item}", priority=priority
    )


def remove(documents, item, name="residents"):
    def apply(items):
        if item not in (items or []):
            raise Refused(item)
        return [other for other in items if other != item], None

    return documents.change(name, apply, message=f"Remove {item}", priority=True)


def put(documents, name, value):
    return documents.change(name, lambda _: (value, None), message="Put", priority=True)


async def value_of(documents, name="residents", *, fresh=True):
    return (await documents.read(name, fresh=fresh)).value


async def failure(operation):
    with pytest.raises(StoreError) as raised:
        await operation
    return raised.value
