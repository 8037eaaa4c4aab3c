import asyncio
import threading

import pytest

from tests.store.github import LOST_REPLIES
from tests.store.instances import Refused, append, failure, put, remove, value_of

pytestmark = pytest.mark.slow


@pytest.fixture
def documents(instances, github):
    github.push("residents", [])
    return instances.on_github(github)


async def test_a_change_is_one_commit_with_a_readable_message(documents, github):
    await append(documents, "joão\n\nCo-authored-by: nobody")
    assert github.commits == ["Add joão Co-authored-by: nobody [skip ci]"]


async def test_changes_that_arrive_during_a_commit_share_the_next(documents, github):
    writing, queued = threading.Event(), threading.Event()
    github.before_write = lambda: (writing.set(), queued.wait())
    first = asyncio.create_task(append(documents, "a"))
    await asyncio.to_thread(writing.wait)
    assert await value_of(documents) == [], "the loop and the readers go on while a commit is under way"
    others = asyncio.gather(append(documents, "b"), append(documents, "c"))
    await asyncio.sleep(0)
    queued.set()
    await asyncio.gather(first, others)
    assert github.commits == ["Add a [skip ci]", "Make 2 changes to residents [skip ci]\n\n- Add b\n- Add c"]


@pytest.mark.parametrize(
    "fault",
    ["branch moved", "down", "hang up", "slow down", "too many", "slow rule", "slow rule, as 403", *LOST_REPLIES],
)
async def test_a_passing_fault_loses_and_repeats_nothing(documents, github, instances, fault):
    github.write_faults = [fault]
    assert await append(documents, "a") == "a"
    assert github.value("residents") == ["a"] and github.commits.count("Add a [skip ci]") == 1
    assert len(github.commits) == 1 + (fault in LOST_REPLIES)
    assert (instances.clock.seconds >= 7) == (fault in ("slow down", "too many"))


async def test_a_lost_reply_is_recognised_behind_stale_reads(documents, github):
    github.replicas, github.write_faults = [github.state()] * 3, ["land, then 502"]
    await append(documents, "a")
    assert github.value("residents") == ["a"]


async def test_a_lost_reply_is_recognised_when_the_change_undid_the_last(documents, github):
    await append(documents, "a")
    github.write_faults = ["land, then 502"]
    await remove(documents, "a")
    assert github.value("residents") == await value_of(documents) == []


async def test_a_stale_read_does_not_pass_for_a_write_that_never_landed(documents, github):
    before = github.state()
    await append(documents, "a")
    github.replicas, github.write_faults = [before] * 3, ["down", "branch moved"]
    await remove(documents, "a")
    assert github.value("residents") == []


async def test_a_busy_instance_leaves_others_a_turn_between_its_commits(documents, github, instances):
    loop, starts, later = asyncio.get_running_loop(), [], []

    def take_a_second():
        starts.append(instances.clock.seconds)
        instances.clock.seconds += 1
        if not later:
            later.append(asyncio.run_coroutine_threadsafe(append(documents, "b"), loop))

    github.before_write = take_a_second
    await append(documents, "a")
    await asyncio.wrap_future(later[0])
    assert starts[1] - starts[0] > 2


async def test_a_rivals_commit_survives(documents, github):
    await documents.read("residents")
    github.push("residents", ["theirs"])
    await append(documents, "ours")
    assert github.value("residents") == ["theirs", "ours"]


@pytest.mark.parametrize(
    ("fault", "code", "advice"),
    [
        ("down", "not_stored", "look for it before repeating"),
        ("branch moved", "not_stored", "DATABASE_URL"),
        ("come back later", "rate_limited", "10 minutes"),
        ("protected", "not_configured", "GTA7_GITHUB_BRANCH"),
        ("secret", "invalid", "push protection"),
        ("read-only token", "not_configured", "Contents: Read and write"),
    ],
)
async def test_a_lasting_fault_is_reported_within_the_deadline(documents, github, instances, fault, code, advice):
    github.write_faults = [fault] * 1000
    error = await failure(append(documents, "a"))
    assert (error.code, error.details["persisted"]) == (code, False) and advice in str(error)
    assert instances.clock.seconds <= (25 if code == "not_stored" else 0)
    assert await value_of(documents, fresh=False) == []


async def test_a_write_that_hangs_is_given_up_at_the_deadline(documents, github, instances):
    def use_up_the_time(items):
        instances.clock.seconds = 24.9
        return ["a"], None

    released = threading.Event()
    github.before_write = released.wait
    error = await failure(documents.change("residents", use_up_the_time, message="Add"))
    released.set()
    assert error.details["persisted"] is False and "not confirmed" in str(error)


async def test_nothing_is_sent_while_github_asks_for_silence(documents, github):
    github.write_faults = ["come back later"]
    for item in "ab":
        assert (await failure(append(documents, item))).code == "rate_limited"
    assert [call.verb for call in github.calls].count("PUT") == 1


async def test_reads_are_cached_for_seconds_then_revalidated_for_free(documents, github, instances):
    await asyncio.gather(*(documents.read("residents") for _ in range(20)))
    instances.clock.seconds += 6
    await asyncio.gather(*(documents.read("residents") for _ in range(20)))
    assert [call.status for call in github.calls] == [200, 304]
    github.push("residents", ["by hand"])
    instances.clock.seconds += 6
    assert await value_of(documents, fresh=False) == ["by hand"]


async def test_a_document_that_stays_missing_costs_little_quota(documents, github, instances):
    for instances.clock.seconds in range(3600):
        await documents.read("lexicon")
    assert len(github.calls) < 100


async def test_an_instance_reads_its_own_writes(documents, github, instances):
    before = github.state()
    await append(documents, "a")
    instances.clock.seconds += 12
    github.replicas = [before] * 20
    assert await value_of(documents) == ["a"]
    await remove(documents, "a")
    with pytest.raises(Refused):
        await remove(documents, "a")


async def test_a_change_undone_elsewhere_is_not_mistaken_for_a_stale_read(documents, github, instances):
    await append(documents, "a")
    github.push("residents", b"[]")
    await put(documents, "residents", ["a"])
    assert github.value("residents") == ["a"]

    github.push("residents", b"[]")
    with pytest.raises(Refused):
        await remove(documents, "a")

    await append(documents, "b")
    github.push("residents", b"[]")
    instances.clock.seconds += 21
    assert await value_of(documents, fresh=False) == []


async def test_a_record_is_looked_for_again_before_it_is_called_missing(documents, github, instances):
    before = github.state()
    github.push("residents", ["new"])
    github.replicas = [before] * 3
    assert await documents.find("residents", lambda items: "new" in items or None)
    github.replicas = [before] * 2
    await remove(instances.on_github(github), "new")
    assert await documents.find("residents", lambda items: "never" in items or None) is None


async def test_an_outage_is_served_from_the_last_copy_with_a_warning(documents, github, instances):
    known = await documents.read("residents")
    github.read_faults = ["down"] * 100
    instances.clock.seconds += 3600
    for _ in range(5):
        stale = await documents.read("residents")
        assert stale.value is known.value and "last copy" in stale.warning
    assert len(github.calls) == 2
    assert (await failure(documents.find("residents", lambda _: None))).code == "unavailable"
    assert (await failure(instances.on_github(github).read("residents"))).code == "unavailable"

    github.read_faults = []
    instances.clock.seconds += 6
    assert await documents.read("residents") is known


async def test_readers_do_not_wait_again_for_a_github_that_hangs(instances, github):
    github.push("residents", ["known"])
    github.push("lexicon", {})
    documents = instances.on_github(github, patience=0.05, refresh_deadline=60)
    await asyncio.gather(documents.read("residents"), documents.read("lexicon"))
    released = threading.Event()
    github.before_read = released.wait
    instances.clock.seconds += 6
    assert "last copy" in (await documents.read("residents")).warning

    second = asyncio.create_task(documents.read("lexicon"))
    for _ in range(10):
        await asyncio.sleep(0)
    assert second.done() and "last copy" in second.result().warning

    github.push("residents", ["new"])
    released.set()
    assert await value_of(documents) == ["new"]
    assert (await documents.read("residents")).warning is None


async def test_a_first_read_rides_out_a_hiccup(documents, github):
    github.read_faults = ["hang up", "down"]
    assert await value_of(documents) == []


async def test_a_file_past_one_megabyte_is_read_and_changed(documents, github):
    github.push("residents", ["x" * 1000] * 1100)
    await append(documents, "last")
    assert len(github.value("residents")) == 1101


async def test_a_file_saved_on_windows_opens_and_a_damaged_one_is_left_alone(documents, github):
    github.push("residents", '[\r\n"Sé"]'.encode("utf-16"))
    assert await value_of(documents) == ["Sé"]
    github.push("residents", b'[\n"Se",\n]')
    assert "data/residents.json on GitHub is not valid JSON at line" in str(await failure(append(documents, "a")))
    assert github.commits == []


async def test_a_data_branch_starts_from_the_default_one_even_in_a_race(instances, github):
    github.push("residents", ["old"])
    one, other = (instances.on_github(github, "data/live") for _ in range(2))
    assert await value_of(one) == ["old"]
    await asyncio.gather(append(one, "a"), append(other, "b"))
    assert sorted(github.value("residents", "data/live")) == ["a", "b", "old"]
    assert github.value("residents") == ["old"]


@pytest.mark.parametrize(
    ("history", "branch"),
    [
        ([], "gta7-records"),
        ([("2025-01-01T00:00:00Z", "Register entity of the parent repository [skip ci]")], "gta7-records"),
        ([("2026-04-01T00:00:00Z", "Edit the entities by hand")], "gta7-records"),
        ([("2026-04-01T00:00:00Z", "Register resident old [skip ci]")], "main"),
    ],
    ids=["new", "a fork", "edited before deploying", "an existing city"],
)
@pytest.mark.parametrize("reads_first", [True, False])
async def test_by_default_only_a_city_that_wrote_to_main_goes_on_writing_there(
    instances, github, history, branch, reads_first
):
    github.push("residents", [])
    github.branches["gta7-data"] = dict(github.branches["main"])  # The private branch holds an old copy.
    github.push("residents", ["old"])
    github.history_of_main = history
    one, other = (instances.public(**github.environment | {"GTA7_GITHUB_BRANCH": ""}) for _ in range(2))
    if reads_first:
        assert await value_of(one) == await value_of(other) == ["old"]
    await append(one, "a")
    await append(other, "b")
    assert github.value("residents", branch) == ["old", "a", "b"]
    assert (github.value("residents") == ["old"]) == ("gta7-records" in github.branches) == (branch != "main")


async def test_an_existing_city_leaves_main_once_its_keeper_creates_the_branch(instances, github):
    github.push("residents", ["old"])
    github.history_of_main = [("2026-04-01T00:00:00Z", "Register resident old [skip ci]")]
    github.branches["gta7-records"] = dict(github.branches["main"])
    await append(instances.public(**github.environment | {"GTA7_GITHUB_BRANCH": ""}), "a")
    assert (github.value("residents"), github.value("residents", "gta7-records")) == (["old"], ["old", "a"])


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("GTA7_GITHUB_REPO", "someone/typo"),
        ("GTA7_GITHUB_REPO", ""),
        ("GTA7_GITHUB_TOKEN", "expired-SECRET"),
        ("GTA7_GITHUB_TOKEN", "pasted\nSECRET"),
        ("GTA7_GITHUB_TOKEN", "“SECRET”"),
    ],
)
async def test_a_wrong_setting_is_named_and_never_looks_like_an_empty_city(instances, github, setting, value):
    documents = instances.public(**github.environment | {setting: value})
    for error in (await failure(documents.read("residents")), await failure(append(documents, "a"))):
        assert error.code == "not_configured" and setting in str(error) and "SECRET" not in str(error)
    assert error.details["persisted"] is False and setting in error.details["warning"]


async def test_visitors_have_an_allowance_of_commits_and_the_keeper_has_none(documents, github, instances):
    for minute in range(5):
        instances.clock.seconds = minute * 61
        for item in range(60):
            await append(documents, item, priority=False)
        error = await failure(append(documents, "one more", priority=False))
        assert error.code == "rate_limited" and "DATABASE_URL" in error.details["warning"]
    instances.clock.seconds = 600
    assert "300" in str(await failure(append(documents, "one more", priority=False)))
    await append(documents, "the keeper's")
    instances.clock.seconds = 3700
    await append(documents, "next hour", priority=False)
    assert len(github.commits) == 302


async def test_the_last_thousand_requests_are_the_keepers(documents, github, instances):
    github.quota_left = 1001
    await documents.read("residents")
    assert "DATABASE_URL" in str(await failure(append(documents, "a", priority=False)))
    await append(documents, "b")
    assert (await documents.read("entities")).warning is None, "the city still opens"

    private = instances.sealed(github)
    await private.read("lessons/a", priority=True)
    assert (await failure(private.read("lessons/guess"))).code == "rate_limited"


async def test_a_missing_document_starts_from_the_checkouts(instances, github, bundled):
    (bundled / "residents.json").write_text('["bundled"]')
    await append(instances.public(**github.environment), "new")
    assert github.value("residents") == ["bundled", "new"]
