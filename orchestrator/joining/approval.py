"""Admits a stranger's server: it is checked when submitted, and again when the keeper approves it.

Until then it is reached by a client that holds no credential, and only its id, name, description, endpoint, tags,
hints and contact pass into the registry.

Approval spans two documents. It marks the submission, writes the entity, and then closes the submission. A denial
that comes after the mark is refused, and one that came before it stops the approval. A crash leaves the submission
pending, and approving again completes it.
"""

import asyncio
import datetime as dt
from collections.abc import Iterator, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from typing import Literal

import httpx2

from lexicon.vocabulary.vocabulary import Vocabulary
from orchestrator.city import City
from orchestrator.client import Discovery, EntityTool
from orchestrator.errors import CityError
from orchestrator.joining.check import check_entity, require_usable
from orchestrator.joining.report import Report
from orchestrator.joining.submissions import (
    Submission,
    Submissions,
    check_endpoint_is_free,
    check_place,
    first_receipt,
    no_submission,
    server_of,
    taken_id,
)
from orchestrator.records.collection import Entry
from orchestrator.records.entity import Entity
from orchestrator.registry.profile import MAX_TAGS
from orchestrator.tools.pinning import Drift, digests_of, drift_of, version_of

MAX_TOOLS_NOTED = 50
_KEPT_IF_LEFT_OUT = {"description", "contato", "tags", "hints"}

Status = Literal["pending", "approved", "denied", "unknown"]


@dataclass(frozen=True, slots=True)
class Approval:
    entity: Entity
    drift: Drift
    """What differs from the tools that were last approved, or else from those that were submitted."""
    storing_error: str | None = None
    """Why its tool list could not be stored. The approval holds without it."""


@dataclass(frozen=True, slots=True)
class Submitted:
    candidate: Entity
    """The entity that approval would register."""
    report: Report
    receipt: str | None
    """None for a dry run."""


class Admission:
    def __init__(self, city: City) -> None:
        self._city = city
        self.submissions = Submissions(city.documents)

    async def submit(self, entry: Entry, receipt: str | None, *, dry_run: bool) -> Submitted:
        """Checks an entity, and unless this is a dry run, queues it. What `entry` leaves out stays as it was."""
        city, today = self._city, self._city.locale.today()
        queue = await self.submissions.current(today)
        earlier = queue.get(entry["id"])
        kept = earlier.model_dump(include=_KEPT_IF_LEFT_OUT) if earlier else {}
        submission = self.submissions.validate(kept | entry)
        vocabulary, _ = await city.vocabulary()
        candidate = self._candidate(submission, vocabulary, (await city.registry.read(fresh=True)).records)
        if not receipt or earlier is None:
            receipt = first_receipt(receipt, queue.values())
        check_place(submission, receipt, queue)
        async with aclosing(city.client.for_strangers()) as visitor:
            report = await check_entity(visitor, candidate, vocabulary, city.locale)
        report.advice += _record_advice(submission)
        candidate = candidate.model_copy(update={"tags": tuple(report.tags)})
        if dry_run:
            return Submitted(candidate, report, None)
        checked = {
            "tags": candidate.tags,
            "hints": candidate.hints or None,
            "enviado_em": today.isoformat(),
            "tools_verificadas": tuple(tool.name for tool in report.tools[:MAX_TOOLS_NOTED]),
        }
        await self.submissions.put(submission.model_copy(update=checked), receipt, today)
        return Submitted(candidate, report, receipt)

    async def held_by(self, receipt: str) -> Submission | None:
        """Returns the submission that a receipt belongs to."""
        queue = await self.submissions.current(self._city.locale.today())
        return next((submission for submission in queue.values() if submission.is_held_by(receipt)), None)

    async def status(self, id: str) -> tuple[Status, str | None]:
        """Returns where a submission stands, and the keeper's reason if it was denied."""
        submission, entity = await self._look_up(id, priority=False)
        if submission and not _is_in(submission, entity):
            return submission.status, submission.motivo if submission.status == "denied" else None
        return "approved" if entity else "unknown", None

    async def approve(self, id: str, version: str | None = None) -> Approval:
        """Admits a submission, or approves the tools that a registered entity has now.

        `version` is that of the submission or the tool list which the keeper read. Anything newer is refused.
        """
        submission, entity = await self._look_up(id, priority=True)
        pending = submission if submission and submission.status == "pending" else None
        if entity and (pending is None or _is_in(pending, entity)):
            approval = await self._approve_tools(entity, version)
        elif pending:
            approval = await self._admit(pending, version)
        elif submission:
            raise CityError("conflict", f"{id} was denied. Its author can send it again, or use register_entity.")
        else:
            raise no_submission(id)
        if pending:
            await self.submissions.close(pending)
        return approval

    async def deny(self, id: str, reason: str | None, version: str | None = None) -> None:
        submission, entity = await self._look_up(id, priority=True)
        if entity and (submission is None or _is_in(submission, entity)):
            raise CityError("conflict", f"{id} is already in the city. Use remove_entity, or disable it.")
        if submission is None:
            raise no_submission(id)
        await self.submissions.deny(id, reason, self._city.locale.today(), version)

    async def _look_up(self, id: str, *, priority: bool) -> tuple[Submission | None, Entity | None]:
        # In the reverse order of approval's writes, so that one under way is seen in at least one of the files.
        today = self._city.locale.today()
        submission = (await self.submissions.current(today, priority=priority)).get(id)
        entity = (await self._city.registry.read(fresh=True, priority=priority)).records.get(id)
        if submission is None and entity is None:  # a remote store may be slow to show another instance's write
            submission, entity = await asyncio.gather(
                self.submissions.find(id, priority=priority), self._city.registry.find(id, priority=priority)
            )
            if submission and submission.has_lapsed(today):
                submission = None
        return submission, entity

    async def _admit(self, submission: Submission, version: str | None) -> Approval:
        submission.require_version(version)
        city = self._city
        vocabulary, _ = await city.vocabulary()
        candidate = self._candidate(submission, vocabulary, (await city.registry.read()).records)
        async with aclosing(city.client.for_strangers()) as visitor:
            tools = await visitor.tools(candidate)
            discovery = visitor.discovery(candidate) or Discovery(tools)
        require_usable(candidate, tools)
        now, entity = await self._look_up(submission.id, priority=True)
        if entity and _is_in(submission, entity):  # Another keeper was quicker.
            return Approval(entity, drift_of(entity, tools))
        if now:
            now.require_version(version)
        if now is None or now.view() != submission.view():
            raise CityError("conflict", f"{submission.id} changed while it was being checked. Read it again first.")
        drift = _drift_since(submission, tools)
        if version and drift.added:
            await self.submissions.note_tools(submission, [tool.name for tool in tools[:MAX_TOOLS_NOTED]])
            raise CityError("changed", f"{submission.id} has new tools. Read it again with list_submissions.")
        entry = candidate.model_dump(mode="json", exclude_unset=True)
        entity = await self._register(submission, entry | {"enabled": True, "approvedTools": digests_of(tools)})
        return Approval(entity, drift, await city.known_tools.save([(entity, discovery)]))

    async def _register(self, submission: Submission, entry: Entry) -> Entity:
        since = dt.datetime.now(dt.UTC)
        await self.submissions.begin_approval(submission, since, self._city.locale.today())
        try:
            return await self._city.registry.register(entry)
        except CityError as refusal:
            # After a store's failure the entity may yet have been written, and if the id is taken it may be this one.
            if refusal.code != "taken":
                await self.submissions.abandon_approval(submission.id, since)
            raise

    async def _approve_tools(self, entity: Entity, version: str | None) -> Approval:
        tools = await self._city.client.tools(entity, fresh=True)
        if version and version != version_of(tools) and digests_of(tools) != entity.approved_tools:
            raise CityError("changed", f"The tools of {entity.id} changed. Read them again with list_city_tools.")

        def is_unmoved(latest: Entity) -> None:
            if (latest.endpoint, latest.command, latest.args) != (entity.endpoint, entity.command, entity.args):
                raise CityError("conflict", f"{entity.id} moved while it was being checked. Approve it again.")

        approved = await self._city.registry.update(entity.id, {"approvedTools": digests_of(tools)}, is_unmoved)
        discovery = self._city.client.discovery(entity) or Discovery(tools)
        return Approval(approved, drift_of(entity, tools), await self._city.known_tools.save([(approved, discovery)]))

    def _candidate(self, submission: Submission, vocabulary: Vocabulary, registered: Mapping[str, Entity]) -> Entity:
        """Returns the entity that a submission would become, if nothing on paper is against it."""
        self._city.client.check_address(submission.endpoint)
        if httpx2.URL(submission.endpoint).userinfo:
            raise CityError(
                "address_not_allowed",
                "The endpoint holds a user name or password, and submissions may be public. Remove it; "
                "for an entity behind a login, ask the keeper to give the city a credential.",
            )
        fields = submission.model_dump(
            include={"id", "name", "description", "endpoint", "hints", "contato"}, exclude_none=True
        )
        candidate = self._city.registry.validate(
            fields | {"transport": "http", "tags": vocabulary.tag_names(submission.tags)}
        )
        _check_tags(candidate.tags, vocabulary)
        if candidate.id in registered:
            raise taken_id(candidate.id)
        endpoints = ((entity.id, entity.endpoint or "") for entity in registered.values() if entity.transport == "http")
        check_endpoint_is_free(submission.endpoint, endpoints, "entity")
        return candidate


def _check_tags(tags: Sequence[str], vocabulary: Vocabulary) -> None:
    known = f"The tags are: {', '.join(vocabulary.tags)}."
    if len(tags) > MAX_TAGS:
        raise CityError(
            "invalid",
            f"The limit is {MAX_TAGS} tags, not {len(tags)}. {known}",
            reason="tags",
            fields=["tags"],
        )
    unknown = [tag for tag in tags if tag not in vocabulary.tags]
    if unknown:
        guesses = (f"Unknown tag {tag[:40]!r}: the nearest is {vocabulary.nearest_tag(tag)!r}." for tag in unknown)
        raise CityError("invalid", " ".join([*guesses, known]), reason="tags", fields=["tags"])


def _record_advice(submission: Submission) -> Iterator[str]:
    if not submission.description:
        yield "Add a description: a request that names no tag finds an entity by its own words."
    if httpx2.URL(submission.endpoint).query:
        yield "The endpoint's query is stored in the city's files, which may be public. Keep secrets out of it."


def _is_in(submission: Submission, entity: Entity | None) -> bool:
    return entity is not None and server_of(entity.endpoint or "") == server_of(submission.endpoint)


def _drift_since(submission: Submission, tools: Sequence[EntityTool]) -> Drift:
    """Returns the tools that came or went. A submission notes names only, and not all of a long list."""
    live, noted = [tool.name for tool in tools], submission.tools_verificadas
    added = [name for name in live[:MAX_TOOLS_NOTED] if name not in noted]
    return Drift(added=added, removed=[name for name in noted if name not in live])
