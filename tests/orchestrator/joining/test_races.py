import datetime as dt

import pytest

from api.toolsets.city.wiring import open_city
from orchestrator.errors import CityError
from orchestrator.joining.submissions import Submissions
from tests.orchestrator.joining.conftest import record, status, stored, write
from tests.support.product import KEEPER


@pytest.fixture
async def instances(start, stage):
    one, other = start(), start()
    write(one, "entities", [])
    await one.call("submit_entity", **record(stage.add()))
    return one, other


async def test_a_denial_just_before_the_approvals_first_write_stands(instances, monkeypatch):
    one, other = instances
    begin_approval = Submissions.begin_approval

    async def after_a_denial(*arguments):
        await other.call("deny_entity", id="cantina", **KEEPER)
        await begin_approval(*arguments)

    monkeypatch.setattr(Submissions, "begin_approval", after_a_denial)
    assert (await one.refusal("approve_entity", id="cantina", **KEEPER))["code"] == "conflict"
    assert (await status(one), stored(one, "entities")) == ("denied", [])


async def test_a_denial_between_the_approvals_writes_is_refused(instances, monkeypatch):
    one, other = instances
    registry, refusals = one.services.use(open_city).registry, []
    register = registry.register

    async def after_a_denial(entry):
        refusals.append(await other.refusal("deny_entity", id="cantina", **KEEPER))
        return await register(entry)

    monkeypatch.setattr(registry, "register", after_a_denial)
    await one.call("approve_entity", id="cantina", **KEEPER)
    assert ("being approved" in refusals[0]["message"], await status(other)) == (True, "approved")


async def test_an_approval_that_is_refused_leaves_the_keeper_free_to_deny(instances, monkeypatch):
    one, other = instances

    async def full(_):
        raise CityError("limit_reached", "The city is full.")

    monkeypatch.setattr(one.services.use(open_city).registry, "register", full)
    await one.refusal("approve_entity", id="cantina", **KEEPER)
    await other.call("deny_entity", id="cantina", **KEEPER)


@pytest.mark.parametrize(("minutes", "decision"), [(0, "approve_entity"), (3, "deny_entity")])
async def test_an_approval_that_crashed_can_be_finished_at_once_or_denied_later(instances, minutes, decision):
    one, _ = instances
    since = dt.datetime.now(dt.UTC) - dt.timedelta(minutes=minutes)
    write(one, "submissions", [stored(one, "submissions")[0] | {"approvingSince": since.isoformat()}])
    await one.call(decision, id="cantina", **KEEPER)
    assert await status(one) == {"approve_entity": "approved", "deny_entity": "denied"}[decision]
