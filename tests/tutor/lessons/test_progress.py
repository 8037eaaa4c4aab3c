"""Random walks through the state machine, beside its table written out as data."""

import itertools

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from tests.tutor.lessons.classroom import STAGES
from tutor.lessons import progress as machine
from tutor.lessons.errors import LessonError

TABLE = {
    ("ready_for_activity", "add"): "awaiting_attempt",
    ("ready_for_activity", "replace"): "awaiting_attempt",
    ("ready_for_transition", "add"): "awaiting_attempt",
    ("ready_for_transition", "replace"): "awaiting_attempt",
    ("awaiting_attempt", "replace"): "awaiting_attempt",
    ("awaiting_attempt", "needs_work"): "awaiting_attempt",
    ("awaiting_attempt", "pending_review"): "awaiting_review",
    ("awaiting_attempt", "passed"): "ready_for_transition",
    ("awaiting_review", "needs_work"): "awaiting_attempt",
    ("awaiting_review", "pending_review"): "awaiting_review",
    ("awaiting_review", "passed"): "ready_for_transition",
    ("awaiting_attempt", "approve"): "ready_for_transition",
    ("awaiting_review", "approve"): "ready_for_transition",
    ("ready_for_transition", "approve"): "ready_for_transition",
    ("awaiting_attempt", "reject"): "awaiting_attempt",
    ("awaiting_review", "reject"): "awaiting_attempt",
    ("ready_for_transition", "reject"): "awaiting_attempt",
    ("ready_for_transition", "advance"): "ready_for_activity",
}
OUTCOMES = st.sampled_from(["passed", "needs_work", "pending_review"])


class Walk(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.progress, self.ids = machine.Progress(), map(str, itertools.count())
        self.status, self.finished, self.activity, self.latest = "ready_for_activity", 0, None, None

    def tries(self, action, move):
        if (self.status, action) not in TABLE:
            self.is_refused(move)
            return False
        self.progress, self.status = move(), TABLE[self.status, action]
        return True

    def is_refused(self, move):
        with pytest.raises(LessonError, match=f"status is {self.status}. Allowed now"):
            move()

    @rule(action=st.sampled_from(["add", "replace"]))
    def add(self, action):
        block = next(self.ids)
        if self.tries(action, lambda: machine.open_activity(self.progress, block, replace=action == "replace")):
            self.activity, self.latest = block, None

    @rule(outcome=OUTCOMES)
    def attempt(self, outcome):
        attempt = next(self.ids)
        if self.tries(outcome, lambda: machine.attempt(self.progress, self.activity, attempt, outcome)):
            self.latest = attempt

    @precondition(lambda self: self.latest)
    @rule(action=st.sampled_from(["approve", "reject"]))
    def review(self, action):
        self.tries(action, lambda: machine.review(self.progress, self.latest, passed=action == "approve"))

    @rule()
    def advance(self):
        if self.tries("advance", lambda: machine.advance(self.progress, self.latest)):
            self.finished, self.activity = self.finished + 1, None
            self.status, self.latest = ("completed", self.latest) if self.finished == 4 else (self.status, None)

    @rule(index=st.integers(0, 3))
    def go_back(self, index):
        if index >= self.finished:
            self.is_refused(lambda: machine.return_to_stage(self.progress, STAGES[index]))
            return
        self.progress = machine.return_to_stage(self.progress, STAGES[index])
        self.status, self.finished, self.activity, self.latest = "ready_for_activity", index, None, None

    @rule()
    def pass_a_whole_stage(self):
        """Or few walks would reach the end."""
        self.add("replace")
        self.attempt("passed")
        self.advance()

    @rule(outcome=OUTCOMES, passed=st.booleans())
    def cite_something_older(self, outcome, passed):
        self.is_refused(lambda: machine.attempt(self.progress, "older", "new", outcome))
        self.is_refused(lambda: machine.advance(self.progress, "older"))
        assert machine.review(self.progress, "older", passed=passed) == self.progress

    @invariant()
    def agrees_with_the_table(self):
        assert self.progress.to_json() == {
            "stage": STAGES[min(self.finished, 3)],
            "status": self.status,
            "activeBlockId": self.activity,
            "lastAttemptId": self.latest,
            "completedStages": STAGES[: self.finished],
        }

    @invariant()
    def offers_only_moves_that_work(self):
        offered = machine.allowed_moves(self.progress)
        for move, action in {"add_activity": "add", "attempt": "passed", "advance": "advance"}.items():
            assert (move in offered) == ((self.status, action) in TABLE)
        assert ("review" in offered) == bool(self.latest and (self.status, "approve") in TABLE)


TestEveryWalkFollowsTheTable = Walk.TestCase
TestEveryWalkFollowsTheTable.settings = settings(
    derandomize=True, deadline=None, database=None, max_examples=60, stateful_step_count=40
)
