"""What holds on files, GitHub and Postgres alike, for public and private documents."""

import asyncio
import threading
from functools import partial

import pytest

from demo_entities.city import ENTITIES
from tests.store.instances import Refused, append, failure, put, remove, value_of


@pytest.fixture(params=["public", "private"])
def scope(request):
    return request.param


@pytest.fixture
def instance(instances, backend, scope):
    return partial(getattr(instances, scope), **backend)


@pytest.fixture
def name(scope):
    return "residents" if scope == "public" else "lessons/Abc-1"


async def test_a_document_is_written_read_listed_and_deleted(instance, name):
    one, other = instance(), instance()
    value = [{"z": "Conceição 🌆", "a": [1, 2.5, None, True, {}], "odd": '\0\ud800"\\'}]
    assert (await one.read(name)).version is None
    await put(one, name, value)
    assert await value_of(other, name) == value
    assert list((await value_of(other, name))[0]) == ["z", "a", "odd"]
    assert await instance().names("") == await one.names(name[:3]) == [name]
    assert await one.names("other/") == []

    await other.delete(name, message="Delete")
    await one.delete(name, message="Delete again")
    assert await value_of(instance(), name) is None
    assert await instance().names("") == []


async def test_simultaneous_changes_on_three_instances_all_land_once(instance, name):
    stores = [instance() for _ in range(3)]
    assert await asyncio.gather(*(append(stores[item % 3], item, name) for item in range(30))) == list(range(30))
    assert sorted(await value_of(instance(), name)) == list(range(30))


async def test_only_one_of_two_identical_claims_wins(instance, name):
    await put(instance(), name, {"used": False})

    def claim(code):
        return {"used": True}, not code["used"]

    won = await asyncio.gather(*(instance().change(name, claim, message="Claim") for _ in range(2)))
    assert sorted(won) == [False, True]


async def test_an_unchanged_document_is_the_same_object(instance, name):
    documents = instance()
    await put(documents, name, [1])
    before = await documents.read(name)
    await put(documents, name, [1])
    assert await documents.read(name, fresh=True) is before
    await put(documents, name, [True])
    assert (await value_of(documents, name))[0] is True


async def test_nothing_is_refused_or_skipped_or_missed_from_the_cache(instance, name):
    one, other = instance(), instance()
    await put(one, name, ["a"])
    await append(other, "b", name)
    assert await one.find(name, lambda items: "b" in items or None)
    await append(other, "c", name)
    await remove(one, "c", name)
    await put(other, name, ["d"])
    await put(one, name, ["a", "b"])
    assert await value_of(instance(), name) == ["a", "b"]


async def test_a_failing_change_leaves_no_trace_and_spares_its_batch(instances, backend):
    documents = instances.public(**backend)
    await put(documents, "residents", [])

    def scribble(items):
        items.append("scribble")
        raise Refused

    first, refused, unstorable, last = await asyncio.gather(
        append(documents, "first"),
        documents.change("residents", scribble, message="Scribble"),
        append(documents, float("nan")),
        append(documents, "last"),
        return_exceptions=True,
    )
    assert isinstance(refused, Refused) and unstorable.details["persisted"] is False
    assert await value_of(documents) == [first, last] == ["first", "last"]


async def test_a_cancelled_caller_does_not_strand_its_batch(instance, name):
    documents, applying, cancelled = instance(), threading.Event(), threading.Event()

    def stall(items):
        applying.set()
        cancelled.wait()
        return items, None

    impatient = asyncio.create_task(documents.change(name, stall, message="Stall"))
    patient = asyncio.create_task(append(documents, "patient", name))
    await asyncio.to_thread(applying.wait)
    impatient.cancel()
    cancelled.set()
    assert await patient == "patient"
    assert await value_of(instance(), name) == ["patient"]


def test_a_store_outlives_its_event_loop(instance, name):
    documents = instance()

    async def visit(item):
        await asyncio.gather(append(documents, item, name), value_of(documents, name), value_of(documents, name))
        return await value_of(documents, name)

    assert [asyncio.run(visit(item)) for item in "ab"] == [["a"], ["a", "b"]]


async def test_a_private_document_is_revalidated_on_every_read(instances, backend):
    one, other = instances.private(**backend), instances.private(**backend)
    for step in range(3):
        await put(one, "lessons/a", [step])
        assert await value_of(other, "lessons/a", fresh=False) == [step]


async def test_any_id_is_only_a_name(instances, backend):
    documents = instances.private(**backend)
    names = [f"logs/{id}" for id in ("a", "A", "../../x", "a/b", "nul", "%61", "é ?#'_", ".", "a.json")]
    for name in names:
        await put(documents, name, name)
    await put(documents, "logsheets/a", 1)
    assert await instances.private(**backend).names("logs/") == sorted(names)
    assert [await value_of(documents, name) for name in names] == names
    for name in ("logs/", "logs/" + "x" * 241, "../x", "logs/\0", "logs/\ud800"):
        assert (await failure(documents.read(name))).code == (await failure(put(documents, name, 1))).code == "invalid"


async def test_a_new_city_starts_from_the_bundled_entities(instances, backend):
    documents = instances.public(**backend)
    assert [entity["id"] for entity in await value_of(documents, "entities")] == [entity["id"] for entity in ENTITIES]
    await append(documents, {"id": "new"}, "entities")
    assert len(await value_of(instances.public(**backend), "entities")) == len(ENTITIES) + 1
    await put(documents, "entities", [])
    assert await value_of(instances.public(**backend), "entities") == []
