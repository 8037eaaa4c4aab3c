"""Defines a stored booking, and every change that it can go through.

A call to an entity is sent only by the caller whose claim on the step was stored, and a claim is never handed on.
So no call is sent twice, whatever crashes or races. A claim that lapses leaves its step `unknown`.

    ready ──► sending ──► booked, handoff ──► cancelling ──► cancelled
      │        │ ▲   └──► failed, unknown          └──► unknown, or as it was
      ▼        ▼ │
    skipped   needs

The store may apply a change several times, even to a booking that already holds it, so each one can be repeated.
"""

import datetime as dt
import secrets
from typing import Any, Literal

from pydantic import Field

from common.results import ResultModel
from lexicon.sentences.request import Language
from orchestrator.answer.model import Amount
from orchestrator.booking.fields import Scalar, flatten
from orchestrator.booking.phrases import say
from orchestrator.client.errors import quote

FORMAT_VERSION = 1
TIME_TO_ANSWER = dt.timedelta(minutes=15)
"""How long a booking waits for its confirmation, and for the answer to an entity's question."""

FILE_EXTENSIONS = {
    "image/png": "png", "image/jpeg": "jpg", "image/gif": "gif", "image/webp": "webp", "application/pdf": "pdf",
}  # fmt: skip
"""The types of ticket that are kept. None of them can run a script in the city's pages, as SVG and HTML could."""

BookingStatus = Literal[
    "ready", "sending", "needs", "booked", "handoff", "partial", "failed", "unknown", "cancelled", "expired"
]
StepState = Literal[
    "ready", "sending", "needs", "booked", "handoff", "failed", "unknown", "skipped", "cancelling", "cancelled"
]


class Total(ResultModel):
    """The price for the whole party."""

    amount: Amount
    currency: str


class Claim(ResultModel):
    """One caller's right to send one call. Others take the caller for dead after `until`."""

    token: str = Field(default_factory=lambda: secrets.token_hex(8))
    until: dt.datetime
    finished: bool = False


class Call(ResultModel):
    """One call to a booking tool, as the user confirms it."""

    tool: str
    arguments: dict[str, Any]
    from_reply: list[str] = Field(default_factory=list)
    """The arguments that the reply to the call before supplies, such as the id of a hold."""
    defaults: dict[str, Any] = Field(default_factory=dict)
    """What the entity says that it assumes for the arguments that are not sent."""
    meanings: dict[str, str] = Field(default_factory=dict)
    """The usual key of each argument and default that has one, such as `people` for `qtd_ingressos`, or `id`."""


class AskedQuestion(ResultModel):
    """Something that an entity asked instead of booking: a form to fill in, or a link to visit."""

    key: str
    message: str
    form: dict[str, Any] | None = None
    url: str | None = None


class File(ResultModel):
    """A ticket or a voucher that an entity sent inside its reply. It is stored beside its booking."""

    format: int = FORMAT_VERSION
    mime_type: str
    data: str
    """In base64."""


class Outcome(ResultModel):
    """What came of one call."""

    status: Literal["booked", "handoff", "needs", "failed", "unknown"]
    text: str | None = None
    """What the entity said."""
    problem: str | None = None
    """What went wrong, in the city's words."""
    reference: str | None = None
    url: str | None = None
    pending: bool = False
    """The entity accepted, but still waits for a payment or for its own approval."""
    final: bool = False
    """The entity said in so many words that the booking is confirmed."""
    reached_entity: bool = True
    """False only when it is known that no tool ran."""
    fields: dict[str, Scalar] = Field(default_factory=dict)
    """The reply's values by dotted path. A later call or a cancellation takes its ids from them."""
    questions: list[AskedQuestion] = Field(default_factory=list)
    files: list[str] = Field(default_factory=list)
    """The names under which the reply's files are stored."""
    session: str | None = None
    """The sealed handle of the session that the entity answered in."""


class Step(ResultModel):
    """One pick at one entity. It has no calls if the entity books only by link."""

    entity_id: str
    entity_name: str
    address: str
    """A digest of where the entity was when the user saw this step."""
    item: dict[str, Any] | None = None
    fields: dict[str, Scalar] = Field(default_factory=dict)
    """The values of the item and of its slot, by dotted path."""
    chosen: list[str] = Field(default_factory=list)
    """The labels of the slot and the variants, which the arguments may name only by their ids."""
    link: str | None = None
    calls: list[Call] = Field(default_factory=list)
    cancel_tool: str | None = None
    caution: str | None = None
    """What the user should know before confirming."""

    state: StepState = "ready"
    outcomes: list[Outcome] = Field(default_factory=list)
    """One for each call that has ended or has asked a question."""
    claim: Claim | None = None
    """The latest claim. It stays after its call has ended."""
    cancel_sent: bool = False
    cancel_problem: str | None = None
    cancel_reply: Outcome | None = None
    """Set while the entity waits for an answer before it cancels."""

    @property
    def outcome(self) -> Outcome | None:
        return self.outcomes[-1] if self.outcomes else None

    @property
    def accepted(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.status in ("booked", "handoff")]

    @property
    def next_call(self) -> Call:
        return self.calls[len(self.accepted)]

    @property
    def questions(self) -> list[AskedQuestion]:
        """Returns what the entity waits to be told, before it books or before it cancels."""
        asking = self.outcome if self.state == "needs" else self.cancel_reply
        return asking.questions if asking else []

    @property
    def known_values(self) -> list[Scalar]:
        """Returns the values that the entity already had, and may repeat in a reply."""
        sent = flatten([call.arguments for call in self.calls])
        return [*self.fields.values(), *sent.values()]

    @property
    def is_unsent(self) -> bool:
        """Tells whether its next call still waits to be sent, for the first time or with an answer."""
        return self.state in ("ready", "needs")

    @property
    def can_be_cancelled(self) -> bool:
        """Tells whether the entity holds something of this step, and has not yet been asked to cancel it."""
        return self.state in ("booked", "handoff") and bool(self.outcomes) and not self.cancel_sent

    def is_claimed_by(self, claim: Claim) -> bool:
        return self.claim is not None and self.claim.token == claim.token

    def record(self, outcome: Outcome) -> None:
        """Ends the current call. Its outcome replaces the question that it asked before."""
        self.outcomes = [*self.accepted, outcome]
        self.state = outcome.status


class Booking(ResultModel):
    format: int = FORMAT_VERSION
    id: str
    language: Language
    made_at: dt.datetime
    expires_at: dt.datetime
    """Until when the confirmation, or the answer to an entity's question, is awaited."""
    total: Total | None = None
    steps: list[Step]
    expired: bool = False
    claims: int = 0
    """How many calls were claimed. A caller that saw a lower count has been overtaken."""

    @property
    def status(self) -> BookingStatus:
        states = {step.state for step in self.steps if step.calls}
        if states & {"sending", "cancelling"}:
            return "sending"
        if "unknown" in states:
            return "unknown"
        if "needs" in states:
            return "needs"
        if "ready" in states:
            return "ready"
        if states <= {"booked", "handoff"}:
            return "booked" if "booked" in states else "handoff"
        if states & {"booked", "handoff"}:
            return "partial"
        if "cancelled" in states:
            return "cancelled"
        return "expired" if self.expired else "failed"

    @property
    def waiting_step(self) -> Step | None:
        """Returns the step that a confirmation would send next. There is none while a call is under way."""
        if any(step.state == "sending" for step in self.steps):
            return None
        return next((step for step in self.steps if step.is_unsent), None)

    def step_to_send(self, claim: Claim) -> Step | None:
        """Returns the step that the holder of this claim must now send or cancel."""
        claimed = (step for step in self.steps if step.state in ("sending", "cancelling"))
        return next((step for step in claimed if step.is_claimed_by(claim)), None)

    def apply_deadlines(self, now: dt.datetime) -> None:
        """Gives up on the calls whose senders fell silent, and on a user who did not answer in time."""
        for step in self.steps:
            if step.state in ("sending", "cancelling") and step.claim and now > step.claim.until:
                step.state = "unknown"
                self._skip_unsent()
        if self.waiting_step and now > self.expires_at:
            self.expired = True
            self._skip_unsent()

    def start(self, claim: Claim, *, claims_seen: int) -> None:
        """Claims the waiting step, unless somebody else has moved the booking on."""
        step = self.waiting_step
        if step and self.claims == claims_seen:
            self._claim(step, claim)

    def refuse(self, reasons: dict[int, str], *, claims_seen: int) -> None:
        """Fails the steps at these positions, which cannot be sent, and sends none of the others."""
        if self.waiting_step and self.claims == claims_seen:
            for position, reason in reasons.items():
                self.steps[position].record(Outcome(status="failed", problem=reason))
            self._skip_unsent()

    def finish(
        self,
        claim: Claim,
        outcome: Outcome,
        *,
        now: dt.datetime,
        next_claim: Claim | None,
        next_arguments: dict[str, Any] | None = None,
    ) -> None:
        """Records a call's outcome and claims the next call in the same write, so no racer can come between them.

        `next_arguments` are those of the step's own next call, if it is to be made.
        """
        step = next((step for step in self.steps if step.is_claimed_by(claim)), None)
        if step is None or step.claim is None or step.claim.finished:
            return
        may_go_on = step.state == "sending" and next_claim is not None
        step.claim.finished = True
        step.record(outcome)
        if outcome.status == "needs":
            self.expires_at = now + TIME_TO_ANSWER
        elif not may_go_on and next_arguments is not None:
            step.record(Outcome(status="failed", problem=say(self.language, "hold_not_confirmed")))
            self._skip_unsent()
        elif not may_go_on or outcome.status in ("failed", "unknown"):
            self._skip_unsent()
        elif next_claim and next_arguments is not None:
            step.next_call.arguments = next_arguments
            self._claim(step, next_claim)
        elif next_claim and self.waiting_step:
            self._claim(self.waiting_step, next_claim)

    def withdraw_unsent(self) -> None:
        """Cancels the steps that no entity has accepted or is working on."""
        for step in self.steps:
            if step.is_unsent:
                step.state = "cancelled"

    def start_cancelling(self, seen: Step, position: int, claim: Claim) -> None:
        """Claims a step for its cancellation, unless somebody else has claimed it since it was `seen`."""
        step = self.steps[position]
        if step.can_be_cancelled and step.claim == seen.claim:
            step.state, step.claim = "cancelling", claim
            step.cancel_sent, step.cancel_problem, step.cancel_reply = True, None, None

    def note_cannot_cancel(self, position: int, problem: str) -> None:
        step = self.steps[position]
        if step.can_be_cancelled:
            step.cancel_problem = problem

    def finish_cancelling(self, position: int, claim: Claim, outcome: Outcome) -> None:
        """Records the entity's answer. Only a cancellation that no tool acted on may be sent again."""
        step = self.steps[position]
        if not step.is_claimed_by(claim):
            return
        if outcome.status == "booked":
            step.state = "cancelled"
            return
        step.state = "unknown" if outcome.status == "unknown" else step.accepted[-1].status
        if outcome.status == "needs":
            step.cancel_sent, step.cancel_reply = False, outcome
        else:
            step.cancel_sent = outcome.reached_entity
            step.cancel_problem = outcome.problem or quote(outcome.text or "")

    def _claim(self, step: Step, claim: Claim) -> None:
        step.state, step.claim = "sending", claim.model_copy()
        self.claims += 1

    def _skip_unsent(self) -> None:
        for step in self.steps:
            if step.is_unsent:
                step.state = "skipped"
