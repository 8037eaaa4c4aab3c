"""No call is sent twice and no state is false, on every store, whatever dies or races."""

import asyncio
import datetime as dt
import itertools
import os
from random import Random

from tests.orchestrator.booking.simulation import HABITS, NAMES, Shop, World

SEEDS = int(os.environ.get("SIMULATION_SEEDS", "12"))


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
