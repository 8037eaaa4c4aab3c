import base64
import json

import pytest
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from store.keys import derive
from tests.store.instances import SECRET, append, failure, put, value_of

NAME = "lessons/hidden-id"


@pytest.fixture
def documents(instances, github):
    return instances.sealed(github)


def envelopes(github):
    return [path for path in github.branches["gta7-data"] if path.count("/") == 2]


def test_keys_are_standard_hkdf():
    assert derive(SECRET, "a") == HKDF(SHA256(), 32, b"gta7-city", b"a").derive(SECRET.encode()) != derive(SECRET, "b")


async def test_the_repository_reveals_no_name_content_or_message(documents, github):
    await documents.change(NAME, lambda _: ({"goal": "hidden-goal"}, None), message="Start hidden-title")
    (path,) = envelopes(github)
    sealed = base64.b64decode(json.loads(github.branches["gta7-data"][path])["sealed"])
    await documents.delete(NAME, message="Delete hidden-title")
    visible = repr((github.calls, github.commits, sealed, documents.label(NAME)))
    assert "hidden" not in visible and "lessons" not in visible
    assert list(github.branches["main"]) == ["README.md"]


async def test_a_wrong_secret_is_an_error_and_writes_nothing(documents, github, instances):
    await put(documents, NAME, [1])
    stranger, before = instances.sealed(github, "another secret, also long enough to pass"), github.state()
    for operation in (stranger.read(NAME), stranger.names("lessons/"), put(stranger, "logs/new", [2])):
        error = await failure(operation)
        assert error.code == "wrong_secret" and "GTA7_SECRET" in str(error)
    assert github.state() == before


async def test_a_missing_secret_stops_private_data_only(instances, github):
    environment = github.environment | {"GTA7_SECRET": ""}
    assert "GTA7_SECRET" in (await failure(put(instances.private(**environment), NAME, 1))).details["warning"]
    assert await append(instances.public(**environment), "a") == "a"


@pytest.mark.parametrize(
    ("tamper", "advice"),
    [
        (lambda own, other: other, "Revert"),
        (lambda own, other: own | {"sealed": own["sealed"][4:]}, "Revert"),
        (lambda own, other: own | {"nonce": 7}, "Revert"),
        (lambda own, other: None, "Revert"),
        (lambda own, other: own | {"format": 2}, "Upgrade"),
    ],
)
async def test_an_envelope_that_is_not_as_we_sealed_it_is_refused(documents, github, instances, tamper, advice):
    await put(documents, NAME, [1])
    await put(documents, "lessons/other", [2])
    files, (own, other) = github.branches["gta7-data"], envelopes(github)
    files[own] = json.dumps(tamper(json.loads(files[own]), json.loads(files[other]))).encode()
    for error in (await failure(instances.sealed(github).read(NAME)), await failure(put(documents, NAME, [3]))):
        assert error.code == "damaged" and advice in str(error)


async def test_a_reader_never_goes_back_even_to_a_revision_it_skipped(documents, github, instances):
    await put(documents, "lessons/other", [])
    states = [github.state()]
    for step in range(3):
        await put(documents, NAME, [step])
        states.append(github.state())
    reader = instances.sealed(github)
    for state in reversed(states):
        github.replicas = [state]
        assert await value_of(reader, NAME) == [2]


async def test_guessed_ids_do_not_push_out_what_an_instance_wrote(documents, github, monkeypatch):
    monkeypatch.setattr("store.cache.MAX_DOCUMENTS", 4)
    await put(documents, NAME, [1])
    before = github.state()
    await put(documents, NAME, [2])
    for guess in range(10):
        await documents.read(f"lessons/{guess}")
    github.replicas = [before]
    assert await value_of(documents, NAME) == [2]


async def test_polling_an_unchanged_document_costs_no_quota(documents, github):
    await put(documents, NAME, [1])
    first, quota = await documents.read(NAME), github.quota_left
    assert all([await documents.read(NAME) is first for _ in range(5)]) and github.quota_left == quota


async def test_lost_replies_repeat_nothing(documents, github):
    await put(documents, "lessons/other", [])
    github.write_faults = ["land, then 502"]
    await append(documents, "a", NAME)
    assert await value_of(documents, NAME) == ["a"]
    github.write_faults = ["land, then hang up"]
    await documents.delete(NAME, message="Delete")
    assert await value_of(documents, NAME) is None


async def test_a_listing_holds_our_own_writes_and_deletions(documents, github):
    await put(documents, "lessons/old", [])
    before = github.state()
    await put(documents, NAME, [])
    await documents.delete("lessons/old", message="Delete")
    github.replicas = [before] * 100
    assert await documents.names("lessons/") == [NAME]


async def test_a_folder_past_a_thousand_files_is_listed_whole(documents, github, instances):
    await put(documents, NAME, [])
    shard = envelopes(github)[0].rpartition("/")[0]
    github.branches["gta7-data"] |= {f"{shard}/-{number}.json": b"" for number in range(1000)}
    assert await instances.sealed(github).names("") == [NAME]
