"""Keeps the requests to join, and the rules of their queue.

A submission belongs to whoever holds its receipt, of which only a hash is stored. It leaves the file when it is
approved, or thirty days after it is denied.
"""

import datetime as dt
import hashlib
import hmac
import json
import re
import secrets
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal

from pydantic import AwareDatetime, ValidationError, field_validator

from orchestrator.errors import CityError
from orchestrator.records.collection import Entry, Record, Table, as_keyword, entry_of
from orchestrator.records.hints import ToolHints
from store.documents import Documents

MAX_PENDING = 200
DENIAL_DAYS = 30
MAX_APPROVAL_TIME = dt.timedelta(minutes=2)
_SHOWN = {"id", "name", "description", "endpoint", "tags", "hints", "contato", "enviado_em", "tools_verificadas"}
_KEYS_OF_THE_LAST_ROUND = ("motivo", "negadoEm", "approvingSince", "hints")
_RECEIPT = re.compile(r"[0-9a-f]{32}")
_MIN_DISTINCT_DIGITS = 8


class Submission(Record):
    description: str = ""
    endpoint: str
    tags: tuple[str, ...] = ()
    hints: dict[str, ToolHints] | None = None
    contato: str | None = None
    enviado_em: str | None = None
    tools_verificadas: tuple[str, ...] = ()
    status: Literal["pending", "denied"] = "pending"
    motivo: str | None = None
    negado_em: str | None = None
    receipt_hash: str | None = None
    approving_since: AwareDatetime | None = None
    """When a keeper began to approve it. From then on it can be neither denied nor changed."""

    @field_validator("status", mode="before")
    @classmethod
    def _ignore_case(cls, keyword: Any) -> Any:
        return as_keyword(keyword)

    def require_no_approval_under_way(self) -> None:
        """Refuses during an approval. One that crashed stops counting once none of its writes can arrive."""
        if self.approving_since and dt.datetime.now(dt.UTC) - self.approving_since < MAX_APPROVAL_TIME:
            raise CityError("conflict", f"{self.id} is being approved. Look at it again in a moment.")

    def has_lapsed(self, today: dt.date) -> bool:
        """Tells whether a denial has run out. One with no date of its own counts from the day it was sent."""
        try:
            since = dt.date.fromisoformat((self.negado_em or self.enviado_em or "")[:10])
        except ValueError:
            return False
        return self.status == "denied" and (today - since).days > DENIAL_DAYS

    def is_held_by(self, receipt: str) -> bool:
        return hmac.compare_digest((self.receipt_hash or "").encode(errors="replace"), hash_of(receipt).encode())

    def view(self) -> dict[str, Any]:
        """Returns what the keeper and the author may read, with a `version` that changes whenever any of it does."""
        view = self.model_dump(mode="json", include=_SHOWN, exclude_none=True)
        return view | {"version": hash_of(json.dumps(view, sort_keys=True))[:16]}

    def require_version(self, version: str | None) -> None:
        """Refuses a decision that was made on another version than this one."""
        if version and version != self.view()["version"]:
            raise CityError("changed", f"The submission {self.id} changed. Read it again with list_submissions.")


class Submissions(Table[Submission]):
    def __init__(self, documents: Documents) -> None:
        super().__init__(documents, "submissions", Submission)

    async def current(self, today: dt.date, *, priority: bool = False) -> dict[str, Submission]:
        """Reads the queue afresh, without the denials that have lapsed."""
        rows = await self.read(fresh=True, priority=priority)
        return {id: submission for id, submission in rows.records.items() if not submission.has_lapsed(today)}

    async def put(self, submission: Submission, receipt: str, today: dt.date) -> None:
        """Adds or replaces a submission. Running it twice does no harm, since the entry is then the receipt's own."""
        written = submission.model_dump(mode="json", exclude_none=True) | {"receiptHash": hash_of(receipt)}

        def edit(entries: list[Any]) -> None:
            queue = _sweep(entries, today)
            present = entry_of(entries, submission.id)
            if present is not None and submission.id not in queue:
                raise taken_id(submission.id)
            check_place(submission, receipt, queue)
            if present is None:
                entries.append(dict(written))
            else:
                for key in _KEYS_OF_THE_LAST_ROUND:
                    present.pop(key, None)
                present.update(written)

        await self.change(edit, message=f"Submit entity {submission.id}", priority=False)

    async def deny(self, id: str, reason: str | None, today: dt.date, version: str | None = None) -> None:
        def edit(entries: list[Any]) -> None:
            submission, entry = _sweep(entries, today).get(id), entry_of(entries, id)
            if submission is None or entry is None:
                raise no_submission(id)
            submission.require_version(version)
            submission.require_no_approval_under_way()
            entry.pop("approvingSince", None)
            entry.update({"status": "denied", "negadoEm": today.isoformat()} | ({"motivo": reason} if reason else {}))

        await self.change(edit, message=f"Deny entity {id}", priority=True)

    async def begin_approval(self, read: Submission, since: dt.datetime, today: dt.date) -> None:
        """Marks the submission, if it is still as it was read. Of this and a denial, only the first succeeds."""

        def edit(entries: list[Any]) -> None:
            submission, entry = _sweep(entries, today).get(read.id), entry_of(entries, read.id)
            if submission is None or entry is None or submission.status != "pending":
                raise CityError("conflict", f"{read.id} was decided while it was being checked. Read it again first.")
            submission.require_version(read.view()["version"])
            entry["approvingSince"] = since.isoformat()

        await self.change(edit, message=f"Begin to approve {read.id}", priority=True)

    async def abandon_approval(self, id: str, since: dt.datetime) -> None:
        """Removes the mark of an approval that was refused, unless another keeper has set theirs since."""

        def edit(entries: list[Any]) -> None:
            entry = entry_of(entries, id)
            if entry is not None and entry.get("approvingSince") == since.isoformat():
                del entry["approvingSince"]

        await self.change(edit, message=f"Leave {id} pending", priority=True)

    async def note_tools(self, submission: Submission, names: Sequence[str]) -> None:
        """Replaces the tool names that the keeper reads beside a submission."""

        def edit(entries: list[Any]) -> None:
            entry = entry_of(entries, submission.id)
            if entry is not None and entry.get("endpoint") == submission.endpoint:
                entry["toolsVerificadas"] = list(names)

        await self.change(edit, message=f"Note the current tools of {submission.id}", priority=True)

    async def close(self, approved: Submission) -> None:
        def edit(entries: list[Any]) -> None:
            entry = entry_of(entries, approved.id)
            if entry is not None and entry.get("endpoint") == approved.endpoint:
                entries.remove(entry)

        await self.change(edit, message=f"Close the approved submission {approved.id}", priority=True)


def first_receipt(offered: str | None, queue: Collection[Submission]) -> str:
    """Returns the receipt for a new submission.

    A caller may bring its own, so that a lost reply loses nothing. It is used only if it looks random and is unused.
    """
    if offered and _RECEIPT.fullmatch(offered) and len(set(offered)) >= _MIN_DISTINCT_DIGITS:
        is_unused = not any(submission.is_held_by(offered) for submission in queue)
        if is_unused:
            return offered
    return secrets.token_hex(16)


def check_place(submission: Submission, receipt: str, queue: Mapping[str, Submission]) -> None:
    """Refuses a submission that would take another's place, or one place too many."""
    earlier = queue.get(submission.id)
    if earlier:
        if not earlier.is_held_by(receipt):
            raise CityError(
                "taken",
                f"The id {submission.id!r} is taken by a {earlier.status} submission. "
                "If it is yours, pass the receipt that you were given for it; if not, choose another id.",
                fields=["id"],
            )
        earlier.require_no_approval_under_way()
        if earlier.status == "pending" and earlier.endpoint != submission.endpoint:
            raise CityError(
                "conflict",
                "The endpoint cannot change while a submission is pending, so that the keeper approves what they read. "
                "Submit the new one under another id, or ask the keeper to deny this one first.",
                reason="endpoint_is_fixed",
                fields=["endpoint"],
            )
    others = [other for other in queue.values() if other.status == "pending" and other.id != submission.id]
    check_endpoint_is_free(submission.endpoint, ((other.id, other.endpoint) for other in others), "pending submission")
    if len(others) >= MAX_PENDING and not (earlier and earlier.status == "pending"):
        raise CityError(
            "limit_reached",
            f"The city is at its limit of {MAX_PENDING} pending submissions. Try again once the keeper has read some.",
        )


def check_endpoint_is_free(endpoint: str, holders: Iterable[tuple[str, str]], kind: str) -> None:
    server = server_of(endpoint)
    for id, held in holders:
        if server_of(held) == server:
            raise CityError(
                "taken",
                f"That endpoint is taken by the {kind} {id!r}. One server joins once, with up to five tags.",
                fields=["endpoint"],
            )


def server_of(endpoint: str) -> tuple[str, str]:
    """Returns what two spellings of one server share: scheme, default port, final slash and query do not count."""
    import httpx2

    try:
        url = httpx2.URL(endpoint)
    except (httpx2.InvalidURL, ValueError):
        return endpoint, ""
    port = "" if url.port in (None, 80, 443) else f":{url.port}"
    return url.raw_host.decode().rstrip(".") + port, url.path.rstrip("/")


def hash_of(receipt: str) -> str:
    return hashlib.sha256(receipt.encode(errors="replace")).hexdigest()


def taken_id(id: str) -> CityError:
    return CityError(
        "taken", f"The id {id!r} is taken. Choose another; if it is yours, the keeper can update it.", fields=["id"]
    )


def no_submission(id: str) -> CityError:
    return CityError("not_found", f"There is no submission {id[:80]!r}. list_submissions shows the pending ones.")


def _sweep(entries: list[Any], today: dt.date) -> dict[str, Submission]:
    """Drops the denials that have lapsed, and returns the valid submissions that remain."""
    queue: dict[str, Submission] = {}
    kept: list[Entry] = []
    for entry in entries:
        with suppress(ValidationError):
            submission = Submission.model_validate(entry)
            if submission.has_lapsed(today):
                continue
            queue.setdefault(submission.id, submission)
        kept.append(entry)
    entries[:] = kept
    return queue
