"""GitHub may answer a read with any version of the last seconds, even one that this instance never saw."""

import asyncio
import random
from functools import partial

import pytest

from tests.store.instances import append, failure, put, remove, value_of

pytestmark = pytest.mark.slow

PRIVATE = "lessons/a"


@pytest.fixture
def one(instances, github):
    github.push("residents", [])
    return instances.on_github(github)


@pytest.fixture
def other(instances, github):
    return instances.on_github(github)


def record_in(records, id):
    return next((record for record in records if record["id"] == id), None)


def update(documents, id, **fields):
    def apply(records):
        return [record | fields if record["id"] == id else record for record in records], None

    return documents.change("residents", apply, message="Update", priority=True)


@pytest.mark.parametrize(
    "change",
    [
        lambda documents: append(documents, {"id": "cid"}),
        lambda documents: remove(documents, {"id": "ana", "age": 1}),
        lambda documents: update(documents, "ana", age=2),
        lambda documents: update(documents, "ana", pet="cat"),
    ],
    ids=["added", "removed", "changed", "new key"],
)
async def test_an_older_version_that_it_never_saw_does_not_hide_its_write(one, other, github, change):
    await append(other, {"id": "ana", "age": 1})
    unseen = github.state()
    await append(other, {"id": "bia"})
    await change(one)
    github.replicas = [unseen]
    assert await value_of(one) == github.value("residents")
    assert github.replicas == []


async def test_a_later_change_to_the_same_record_shows_at_once_and_costs_no_commit(one, other, github):
    await append(one, {"id": "ana"})
    await update(one, "ana", age=1)
    await update(other, "ana", pet="cat")
    assert await value_of(one) == [{"id": "ana", "age": 1, "pet": "cat"}]
    await update(one, "ana", age=2)
    assert len(github.commits) == 4


async def test_an_overwritten_value_shows_once_the_lag_has_passed(one, other, instances):
    await append(one, {"id": "ana"})
    await update(one, "ana", age=1)
    await update(other, "ana", age=2)
    instances.clock.seconds += 21
    assert await value_of(one, fresh=False) == [{"id": "ana", "age": 2}]


async def test_a_write_on_top_of_an_overwritten_value_keeps_both(one, other, github):
    await append(one, {"id": "ana"})
    await update(one, "ana", age=1)
    await update(other, "ana", age=2)
    await update(one, "ana", pet="cat")
    assert github.value("residents") == [{"id": "ana", "age": 2, "pet": "cat"}]


async def test_a_lost_reply_to_a_second_update_costs_one_confirming_commit(one, github):
    await append(one, {"id": "ana"})
    await update(one, "ana", age=1)
    github.write_faults = ["land, then 502"]
    await update(one, "ana", age=2)
    assert (await value_of(one), len(github.commits)) == ([{"id": "ana", "age": 2}], 4)


async def test_an_instance_reads_its_own_write_whose_reply_was_lost(one, other, github):
    await append(other, {"id": "ana"})
    unseen = github.state()
    await append(other, {"id": "bia"})
    github.write_faults = ["land, then 502"]
    await append(one, {"id": "cid"})
    github.replicas = [unseen]
    assert await value_of(one) == [{"id": "ana"}, {"id": "bia"}, {"id": "cid"}]


async def test_a_change_that_a_stale_read_shows_as_made_is_still_made(one, other, github):
    await append(other, {"id": "ana", "age": 1})
    before = github.state()
    await update(other, "ana", age=2)
    github.replicas = [before] * 2
    await update(one, "ana", age=1)
    assert github.value("residents") == [{"id": "ana", "age": 1}]


def discard(documents, id):
    """As the city removes a record: if it is gone, an earlier try must have done it."""
    return documents.change(
        "residents",
        lambda records: ([record for record in records if record["id"] != id], None),
        message="Remove",
        priority=True,
    )


@pytest.mark.parametrize("fault", ["down", "branch moved"])
@pytest.mark.parametrize("since", [[], [{"id": "cid"}]], ids=["the same bytes", "other bytes"])
async def test_a_version_from_before_a_record_came_does_not_pass_for_its_removal(one, other, github, fault, since):
    await append(other, {"id": "ana"})
    before = github.state()
    for record in (*since, {"id": "bia"}):
        await append(other, record)
    await one.read("residents")
    github.write_faults, github.replicas = [fault], [before] * 6
    await discard(one, "bia")
    assert github.value("residents") == await value_of(one) == [{"id": "ana"}, *since]


async def test_a_removal_that_failed_twice_is_not_taken_as_made(one, other, github):
    await append(other, {"id": "ana"})
    before = github.state()
    await append(other, {"id": "bia"})
    await one.read("residents")
    github.write_faults, github.replicas = ["down", "branch moved"], [before] * 6
    await discard(one, "bia")
    assert github.value("residents") == [{"id": "ana"}]


async def test_a_record_in_a_doubted_version_is_not_called_missing_after_one_conflict(one, other, github):
    await append(one, "a")
    await remove(other, "a")
    await append(other, "b")
    github.write_faults = ["branch moved"]
    await remove(one, "b")
    assert github.value("residents") == []


async def test_a_lost_reply_to_a_removal_costs_one_confirming_commit(one, github):
    github.push("residents", [{"id": "ana"}])
    github.write_faults = ["land, then 502"]
    await discard(one, "ana")
    assert (await value_of(one), len(github.commits)) == ([], 2)


async def test_only_a_change_that_changes_nothing_waits_and_it_makes_no_commit(one, github, instances):
    await append(one, {"id": "ana", "age": 1})
    assert instances.clock.seconds == 0
    quota = github.quota_left
    await update(one, "ana", age=1)
    assert (instances.clock.seconds, len(github.commits)) == (1, 1)
    assert quota - github.quota_left <= 1


async def test_a_private_document_never_goes_back_however_late_the_old_one_comes(instances, github):
    documents = instances.sealed(github)
    await put(documents, PRIVATE, [1])
    before = github.state()
    await put(documents, PRIVATE, [2])
    instances.clock.seconds += 3600
    github.replicas = [before]
    assert await value_of(documents, PRIVATE) == [2]


async def test_a_write_carries_a_reverted_private_document_to_every_instance(instances, github):
    writer, reader = instances.sealed(github), instances.sealed(github)
    await put(writer, PRIVATE, [1])
    before = github.state()
    for step in (2, 3, 4):
        await append(writer, step, PRIVATE)
    await reader.read(PRIVATE)
    github.branches = before
    await append(writer, "new", PRIVATE)
    assert await value_of(reader, PRIVATE) == [1, "new"]


async def test_a_private_document_that_was_made_again_is_not_taken_for_an_old_one(instances, github):
    running, restoring = instances.sealed(github), instances.sealed(github)
    for step in range(3):
        await put(running, PRIVATE, [step])
    await restoring.delete(PRIVATE, message="Delete")
    await put(restoring, PRIVATE, ["restored"])
    assert await value_of(running, PRIVATE) == ["restored"]


async def test_a_late_reply_to_a_write_does_not_take_a_reader_back(instances, backend, monkeypatch):
    slow, quick = instances.private(**backend), instances.private(**backend)
    await put(slow, PRIVATE, [])
    write = slow.backend.write

    async def write_and_be_overtaken(*arguments):
        stored = await write(*arguments)
        await append(quick, "theirs", PRIVATE)
        assert await value_of(slow, PRIVATE) == ["ours", "theirs"]
        monkeypatch.setattr(slow.backend, "read", read_until_the_reply_is_in)
        readers.append(asyncio.create_task(value_of(slow, PRIVATE)))
        await reading.wait()
        return stored

    async def read_until_the_reply_is_in(_, known, **__):
        reading.set()
        await replied.wait()
        return known

    readers, reading, replied = [], asyncio.Event(), asyncio.Event()
    monkeypatch.setattr(slow.backend, "write", write_and_be_overtaken)
    await append(slow, "ours", PRIVATE)
    replied.set()
    assert await readers[0] == ["ours", "theirs"]


async def test_an_emptied_private_document_is_damaged_and_not_missing(instances):
    documents = instances.private()
    await put(documents, PRIVATE, [1])
    documents.backend.path(PRIVATE).write_bytes(b"")
    for operation in (documents.read(PRIVATE), append(documents, 2, PRIVATE)):
        assert (await failure(operation)).code == "damaged"
    assert documents.backend.path(PRIVATE).read_bytes() == b""


@pytest.mark.parametrize("seed", range(4))
async def test_instances_among_stale_reads_and_faults_lose_nothing_and_agree_in_the_end(instances, github, seed):
    chance, truth = random.Random(seed), {"a": 0, "b": 0}
    github.push("residents", [{"id": id, "value": 0} for id in truth])
    everyone, past = [instances.on_github(github) for _ in range(3)], []

    def lag():
        recent = [state for at, state in past if instances.clock.seconds - at < 10]
        github.replicas = chance.choices(recent, k=chance.randrange(3)) if recent else []

    for step in range(1, 30):
        documents, id = chance.choice(everyone), chance.choice(["a", "b", f"new {step}", f"new {step}", [*truth][-1]])
        lag()
        github.write_faults = chance.choice([[], [], ["branch moved"], ["down"], ["land, then 502"]])
        before = github.state()
        if id not in truth:
            await append(documents, {"id": id, "value": step})
            truth[id] = step
        elif id.startswith("new") and await documents.find("residents", partial(record_in, id=id)):
            await discard(documents, id)
            del truth[id]
        elif not id.startswith("new"):
            await update(documents, id, value=step)
            truth[id] = step
        past.append((instances.clock.seconds, before))
        assert github.value("residents") == [{"id": id, "value": value} for id, value in truth.items()]
        lag()
        if github.state() != before:
            assert record_in(await value_of(documents), id) == record_in(github.value("residents"), id)
        instances.clock.seconds += chance.choice([0, 1, 6])

    github.replicas = []
    instances.clock.seconds += 21
    assert [await value_of(documents, fresh=False) for documents in everyone] == [github.value("residents")] * 3
