"""No call is sent twice and no state is false, on every store, whatever dies or races."""

import asyncio
import datetime as dt
import itertools
import os
from functools import partial
from random import Random

import pytest

from orchestrator.booking.state import Booking, Call, Claim, Outcome, Step
from store.errors import Outage
from tests.orchestrator.booking.simulation import HABITS, NAMES, Shop, World

pytestmark = pytest.mark.slow

SEEDS = int(os.environ.get("SIMULATION_SEEDS", "12"))
POINTS = 14
"""Before and after each of the four writes and the three calls of a confirmation."""


def states(booking):
    return [step.state for step in booking.steps]


async def test_a_confirmation_that_dies_at_any_point_is_never_repeated(tmp_path, backend):
    endings = []
    for point in itertools.count():
        world = World(tmp_path, backend, Random(point))
        await world.prepare()
        doomed = world.start(dies_at=point)
        await doomed.run("confirm")
        await world.start().run("confirm")
        world.now += dt.timedelta(minutes=2)
        await world.start().run("confirm")
        endings.append(states(await world.finish()))
        if not doomed.is_dead:
            break
    # Each call has four points at which its claim is stored and its outcome is not.
    assert endings == [
        ["booked"] * 3,
        *[["unknown", "skipped", "skipped"]] * 4,
        *[["booked", "unknown", "skipped"]] * 4,
        *[["booked", "booked", "unknown"]] * 4,
        *[["booked"] * 3] * 2,
    ]


async def test_a_cancellation_that_dies_at_any_point_is_never_repeated(tmp_path, backend):
    endings = set()
    for point in itertools.count():
        world = World(tmp_path, backend, Random(point))
        await world.prepare()
        await world.start().run("confirm")
        doomed = world.start(dies_at=point)
        await doomed.run("cancel")
        await world.start().run("cancel")
        endings.add((await world.finish()).status)
        if not doomed.is_dead:
            break
    assert endings == {"cancelled", "unknown"}


@pytest.mark.parametrize("rival", ["confirm", "cancel"])
async def test_a_rival_may_come_at_any_point_of_a_confirmation(tmp_path, rival):
    for point in range(1, POINTS + 1):
        world = World(tmp_path, {}, Random(point))
        await world.prepare()
        await world.start(meanwhile={point: partial(world.start().run, rival)}).run("confirm")
        await world.start().run(rival)
        assert states(await world.finish()) == ["booked" if rival == "confirm" else "cancelled"] * 3


async def test_a_write_that_lands_but_seems_to_fail_changes_nothing(tmp_path):
    async def lose_the_reply():
        raise Outage("The reply was lost.")

    for point in range(2, POINTS + 1, 4):  # These come just after a write.
        world = World(tmp_path, {}, Random(point))
        await world.prepare()
        await world.start(meanwhile={point: lose_the_reply}).run("confirm")
        assert states(await world.finish()) == ["booked"] * 3


@pytest.mark.parametrize("habit", HABITS)
async def test_asking_again_sends_nothing_again_whatever_an_entity_did(tmp_path, habit):
    for habits in [(habit, "answers"), ("answers", habit)]:
        world = World(tmp_path, {}, Random(0))
        world.shops["show"] = Shop("show", world.random, *habits)
        await world.prepare()
        for operation in ("confirm", "confirm", "cancel", "cancel"):
            await world.start().run(operation)
        assert (await world.finish()).steps[0].state == "cancelled"


def a_claimed_hold():
    now = dt.datetime.now(dt.UTC)
    calls = [Call(tool="hold", arguments={}), Call(tool="confirm", arguments={})]
    steps = [Step(entity_id=name, entity_name=name, address="", calls=calls) for name in NAMES]
    booking, claim = Booking(id="", language="en", made_at=now, expires_at=now, steps=steps), Claim(until=now)
    booking.start(claim, claims_seen=0)
    return booking, partial(booking.finish, claim, Outcome(status="booked"), now=now, next_claim=Claim(until=now))


def test_a_hold_that_is_answered_after_it_was_given_up_is_not_confirmed():
    booking, finish = a_claimed_hold()
    booking.apply_deadlines(booking.made_at + dt.timedelta(minutes=1))
    finish(next_arguments={})
    assert states(booking) == ["failed", "skipped", "skipped"]


def test_an_outcome_that_the_store_applies_twice_counts_once():
    booking, finish = a_claimed_hold()
    finish()
    finish()
    assert (states(booking), len(booking.steps[0].outcomes)) == (["booked", "sending", "ready"], 1)


async def test_racing_callers_with_bad_entities_and_a_bad_store(tmp_path, backend):
    endings = set()
    for seed in range(SEEDS):
        random = Random(seed)
        habits = ["answers", "is slow"] * 3 + list(HABITS)
        shops = {name: Shop(name, random, random.choice(habits), random.choice(habits)) for name in NAMES}
        world = World(tmp_path, backend, random, shops)
        await world.prepare()
        instances = [world.start(dies_at=random.choice([None, random.randrange(20)]), store_faults=0.15) for _ in NAMES]

        async def jump_the_clock(world=world, random=random):
            await asyncio.sleep(random.uniform(0, 0.1))
            world.now += dt.timedelta(minutes=random.choice([0, 0, 2, 20]))

        for operations in (["confirm"] * 5 + ["cancel"] * (seed % 3 == 0), ["confirm"] + ["cancel"] * 3 * (seed % 2)):
            callers = [random.choice(instances).run(operation, random.uniform(0, 0.05)) for operation in operations]
            await asyncio.gather(*callers, jump_the_clock())
        endings.add((await world.finish()).status)
    assert len(endings) >= 3, "the seeds should lead to different endings"


async def test_an_instance_that_reads_an_old_version_from_github_sends_nothing(tmp_path, github):
    world = World(tmp_path, github.environment, Random(0))
    await world.prepare()
    while_ready = github.state()
    await world.start().run("confirm")
    while_booked = github.state()
    await world.start().run("cancel")
    for operation, old_version in [("confirm", while_ready), ("cancel", while_booked)]:
        github.replicas = [old_version] * 4
        await world.start().run(operation)
        assert not github.replicas
    assert (await world.finish()).status == "cancelled"
