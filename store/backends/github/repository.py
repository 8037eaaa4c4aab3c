"""Calls one repository's REST API through PyGithub, translates its failures and guards its quota.

PyGithub blocks and is not thread-safe, so each worker thread has a client of its own. Its retries and sleeps are off:
it would resend a write that may have landed.
"""

import asyncio
import json
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING

from store.errors import Outage, StoreError, Throttled
from store.json_text import Json

if TYPE_CHECKING:
    from github.Requester import Requester

ANONYMOUS_COMMITS = {60: 60, 3600: 300}
"""Commits allowed in so many seconds; GitHub's own limits are 80 and 500."""
RESERVED_REQUESTS = 1000
_SOCKET_SECONDS = 8
_USE_POSTGRES = "A busy city should set DATABASE_URL."


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    body: Json

    @property
    def message(self) -> str:
        return " ".join(str(self.body.get("message", "")).split())[:200] if isinstance(self.body, dict) else ""


class Repository:
    def __init__(self, name: str, token: str, api_url: str, now: Callable[[], float] = time.time) -> None:
        self.name, self._token, self._api_url, self._now = name, token, api_url, now
        self._clients = threading.local()
        self._readers = ThreadPoolExecutor(8, "github-read")
        # Commits to one branch conflict even on different files, so ours go one at a time.
        self._writer = ThreadPoolExecutor(1, "github-write")
        self._anonymous_commits: deque[float] = deque(maxlen=max(ANONYMOUS_COMMITS.values()))
        self._reserved_until = 0.0
        self._silent_until = {"read": 0.0, "write": 0.0}
        self._description: Json = None
        self._was_seen = False

    async def check_access(self) -> None:
        """Tells a missing file from a repository that the token cannot see, since GitHub answers 404 to both."""
        if not self._was_seen:
            await self.describe()

    async def describe(self) -> Json:
        """Returns GitHub's record of the repository."""
        if self._description is None:
            reply = await self.get("")
            if reply.status == 404:
                raise StoreError(
                    "not_configured",
                    f"GitHub shows no repository {self.name} to this token. "
                    "Check GTA7_GITHUB_REPO, and that GTA7_GITHUB_TOKEN was given access to it.",
                )
            self._description = self.expect(reply, 200)
        return self._description

    async def get(self, path: str, /, *, etag: str | None = None, **query: str) -> Reply:
        headers = {"If-None-Match": etag} if etag else {}
        return await asyncio.wrap_future(self._readers.submit(self._request, "GET", path, query, headers, None))

    async def send(self, verb: str, path: str, body: Json, *, priority: bool) -> Reply:
        return await asyncio.wrap_future(self._writer.submit(self._commit, verb, path, body, priority))

    def expect(self, reply: Reply, *statuses: int) -> Json:
        if reply.status not in statuses:
            raise StoreError(
                "not_configured",
                f"GitHub answered {reply.status} for {self.name}: {reply.message.rstrip('.') or 'no reason given'}. "
                "Check GTA7_GITHUB_REPO, GTA7_GITHUB_BRANCH and GTA7_GITHUB_API_URL.",
            )
        return reply.body

    def check_anonymous_quota(self) -> None:
        """Refuses an anonymous caller once only the keeper's share of the hour's requests is left."""
        wait = self._reserved_until - self._now()
        if wait > 0:
            message = (
                f"This hour's GitHub requests are nearly used up. Try again in {_duration_text(wait)}. {_USE_POSTGRES}"
            )
            raise StoreError("rate_limited", message)

    def _commit(self, verb: str, path: str, body: Json, priority: bool) -> Reply:
        if not priority:
            self.check_anonymous_quota()
            for seconds, most in ANONYMOUS_COMMITS.items():
                made = self._anonymous_commits
                wait = made[-most] + seconds - self._now() if len(made) >= most else 0
                if wait > 0:
                    raise StoreError(
                        "rate_limited",
                        f"Visitors have used their {most} GitHub commits in {_duration_text(seconds)}. "
                        f"Try again in {_duration_text(wait)}. {_USE_POSTGRES}",
                    )
        reply = self._request(verb, path, {}, {}, body)
        if not priority and reply.status < 300:
            self._anonymous_commits.append(self._now())
        return reply

    def _request(self, verb: str, path: str, query: dict[str, str], headers: dict[str, str], body: Json) -> Reply:
        action = "read" if verb == "GET" else "write"
        wait = self._silent_until[action] - self._now()
        if wait > 0:
            raise _throttled(wait)
        try:
            status, reply_headers, text = self._client().requestJson(
                verb, f"/repos/{self.name}{path}", query, headers, body
            )
        except (ValueError, RuntimeError) as error:  # their text could quote the token
            message = "The request to GitHub could not be made. Check GTA7_GITHUB_TOKEN and GTA7_GITHUB_API_URL."
            raise StoreError("not_configured", message) from error
        except OSError as error:  # the base of every error in `requests`
            raise _outage(type(error).__name__) from error
        try:
            reply = Reply(status, reply_headers, json.loads(text) if text else None)
        except ValueError:
            reply = Reply(status, reply_headers, None)
        self._raise_for_failure(reply, action)
        self._was_seen |= reply.status < 400
        return reply

    def _raise_for_failure(self, reply: Reply, action: str) -> None:
        remaining = _number(reply, "x-ratelimit-remaining")
        reset = _number(reply, "x-ratelimit-reset") or self._now() + 60
        if remaining is not None:
            self._reserved_until = reset if remaining <= RESERVED_REQUESTS else 0
        retry_after = _number(reply, "retry-after")
        limited = retry_after is not None or remaining == 0 or "rate limit" in reply.message.lower()
        if reply.status == 429 or (reply.status == 403 and limited):
            until_reset = max(reset - self._now(), 1) if remaining == 0 else 60
            wait = until_reset if retry_after is None else retry_after
            self._silent_until[action] = self._now() + wait
            raise _throttled(wait)
        if "timed out validating rule" in reply.message.lower():
            raise _outage("it timed out while checking the repository's rules")
        if reply.status in (401, 403):
            raise StoreError(
                "not_configured",
                f"GitHub refused to {action} ({reply.status}: {reply.message}). Set GTA7_GITHUB_TOKEN to a token "
                f"that has not expired and has the permission 'Contents: Read and write' on {self.name}.",
            )
        if reply.status >= 500 or reply.status == 408:
            raise _outage(f"status {reply.status}")
        if reply.status < 300 and reply.body is None:
            raise _outage("its reply is not JSON")

    def _client(self) -> "Requester":
        if not hasattr(self._clients, "requester"):
            from github import Auth, Github

            self._clients.requester = Github(
                auth=Auth.Token(self._token),
                base_url=self._api_url,
                user_agent="gta7-city",
                timeout=_SOCKET_SECONDS,
                lazy=True,
                retry=None,
                seconds_between_requests=None,
                seconds_between_writes=None,
            ).requester
        requester: Requester = self._clients.requester
        return requester


def _number(reply: Reply, header: str) -> float | None:
    value = reply.headers.get(header, "")
    return float(value) if value.replace(".", "", 1).isdecimal() else None


def _duration_text(seconds: float) -> str:
    return f"{math.ceil(seconds)} s" if seconds < 120 else f"{math.ceil(seconds / 60)} minutes"


def _throttled(seconds: float) -> Throttled:
    return Throttled(
        f"GitHub's rate limit was reached. Try again in {_duration_text(seconds)}. {_USE_POSTGRES}", seconds
    )


def _outage(reason: str) -> Outage:
    return Outage(
        f"GitHub is not answering ({reason}). Try again shortly; "
        "if it lasts, check GTA7_GITHUB_API_URL or set DATABASE_URL."
    )
