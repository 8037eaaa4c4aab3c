import datetime as dt
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator.booking.preparing.choices import choices_in_reply
from orchestrator.booking.replies.outcome import read_outcome

KNOWN = ["r9", 4, "2026-11-07", "19:00", "Full House", "Ana Exemplo"]
PAY = "https://pay.example/7"


def outcome_of(payload, *, cancelling=False, **more):
    text = payload if isinstance(payload, str) else json.dumps(payload)
    return read_outcome({"content": [{"type": "text", "text": text}], **more}, known=KNOWN, cancelling=cancelling)


@pytest.mark.parametrize(
    ("payload", "reference"),
    [
        ({"reservation_id": "T-77", "status": "confirmed"}, "T-77"),
        ({"pedido": {"codigo": "S-12"}}, "S-12"),
        ({"status": "success", "data": {"id": 5, "confirmationNumber": "QX1"}}, "QX1"),
        ({"restaurant_id": "r9", "venue": {"id": "v2", "status": "closed"}, "id": 812}, "812"),
        ({"id": "r9", "ok": True}, None),
        ({"booking_id": 4}, "4"),
        ({"reserva": "R-7"}, "R-7"),
        ({"tickets": 2, "code": 200, "error": None, "errors": []}, None),
        ({"orderNumber": 5521, "phone_number": "555-0100", "note": "No refunds"}, "5521"),
        ({"reservationId": "M-1", "notice": "A demonstration: no table was reserved."}, "M-1"),
        ({"localizador": "QW12", "aviso": "Nada foi reservado nem cobrado."}, "QW12"),
        ({"driver": "Rui", "minutes": 4}, None),
        ([{"uid": "abc"}], "abc"),
        ({}, None),
        ({"id": 9, "ok": True, "is_full": True}, "9"),
        ({"reservationNumber": "R 123", "available": False}, "R 123"),
        ({"itinerary": {"confirmationCode": "GF-1"}}, "GF-1"),
        ({"code": 0, "msg": "ok", "data": {"passNumber": "PK-31"}}, "PK-31"),
        ({"order_no": 1042, "status": "preparing"}, "1042"),
        ({"booking_id": "B-1", "email_error": "bounced"}, "B-1"),
        ({"booked": "yes"}, None),
        ("| Order | 77120 |\n| Status | Confirmed |", "77120"),
        ("Sorry for the wait, you're confirmed! Ref AB12", "AB12"),
        ("Truck dispatched. Job no. 7781", "7781"),
        ({"pedido": {"numero": 551}}, "551"),
        ("OK", None),
        ("No problem, it's booked", None),
        ("Ingressos emitidos: 4", None),
        ("Booked! Tickets cannot be refunded.", None),
        ("Your table at Full House is confirmed for 2026-11-07 at 19:00. Confirmation number: 88412.", "88412"),
        ("Reserva AB-12 confirmada para Ana Exemplo às 19h30.", "AB-12"),
        ("Agendado! Código da reserva: **XKQPLM**", "XKQPLM"),
        ("Order #1042 for 4 people", "1042"),
        ("Your driver is on the way. If you cannot come, call us.", None),
        ('Done:\n```json\n{"booking": {"ref": "Z9"}}\n```', "Z9"),
    ],
)
def test_a_booking_is_read_with_its_reference(payload, reference):
    outcome = outcome_of(payload)
    assert (outcome.status, outcome.reference, outcome.pending) == ("booked", reference, False)


@pytest.mark.parametrize(
    ("payload", "reason"),
    [
        ({"ok": False, "erro": "Esgotado"}, "Esgotado"),
        ({"success": False, "message": "Try later", "id": "req-1"}, "Try later"),
        ({"error": {"code": "FULL", "message": "No seats"}}, "No seats"),
        ({"errors": [{"message": "Bad date"}]}, "Bad date"),
        ({"booking": {"id": "B-1", "status": "REJECTED"}}, "REJECTED"),
        ({"status": "sold_out"}, "sold_out"),
        ({"status": "cancelled", "id": 3}, "cancelled"),
        ({"status": 409, "detail": "Taken"}, "Taken"),
        ({"success": "false", "message": "Nope"}, "Nope"),
        ({"detail": [{"loc": ["date"], "msg": "field required"}]}, "required"),
        ({"available": False}, "available"),
        ({"confirmed": False, "reason": "Kitchen closed"}, "Kitchen closed"),
        ({"id": "req-1", "message": "Sorry, we are fully booked"}, "fully booked"),
        ("Thanks for asking. Unfortunately there are no tables at 19:00.", "no tables"),
        ("Sorry, 7 pm is taken. 8 pm can still be booked.", "taken"),
        ("Não foi possível reservar. Protocolo: 99120", "possível"),
        ("Your booking was not confirmed.", "not confirmed"),
        ("Error: code E42", "E42"),
        ("Horário já reservado", "reservado"),
        ({"success": 0, "msg": "Later"}, "Later"),
        ({"sucesso": "N", "mensagem": "Outra data"}, "Outra"),
        ({"errcode": 40001, "errmsg": "Bad slot"}, "Bad slot"),
        ({"status": "out_of_stock"}, "stock"),
        ({"request_id": "q8", "status": "no_drivers_available"}, "drivers"),
        ({"data": {"bookingCreate": {"booking": None, "userErrors": [{"message": "Too late"}]}}}, "Too late"),
        ({"suggested_times": ["19:30"]}, "19:30"),
        ({"dry_run": True}, "dry_run"),
        ("success: false\nreason: closed", "closed"),
        ("The last table was just booked by someone else.", "someone"),
        ("Reserva não efetuada.", "efetuada"),
    ],
)
def test_a_refusal_is_read_with_its_reason(payload, reason):
    outcome = outcome_of(payload)
    assert (outcome.status, outcome.reference) == ("failed", None)
    assert reason in outcome.text


@pytest.mark.parametrize(
    "payload",
    [
        {"id": "W-3", "status": "waitlisted"},
        {"ok": True, "waitlisted": True},
        {"status": 504},
        {"error": "The upstream request timed out"},
        {"message": "Which day did you mean?"},
        {"status": "weather"},
        {"code": "RATE_LIMITED", "retry_after": 3},
        "Do you want this confirmed? Reply yes.",
        "Thank you for your interest.",
        "We open on Tuesdays.",
        "You were added to the waiting list.",
        "Payment approved but the table is unavailable",
    ],
)
def test_a_reply_that_says_neither_yes_nor_no_is_unknown(payload):
    outcome = outcome_of(payload)
    assert outcome.status == "unknown"
    assert outcome.text


@pytest.mark.parametrize(
    "payload",
    [
        {"ConfirmationNo": "CR88", "Status": "On Request"},
        {"guest": {"id": "g2", "approval_status": "pending_approval"}},
        {"id": "o1", "payment_status": {"awaiting_payment": True}},
        "We got your request (#5512). A dispatcher will call you.",
        "Your table will be confirmed once the deposit is paid. Ref: AB12",
        "Aguarde a confirmação do restaurante. Código R-12",
    ],
)
def test_a_booking_that_still_waits_for_something_is_pending(payload):
    outcome = outcome_of(payload)
    assert (outcome.status, outcome.pending) == ("booked", True)


def test_a_reference_may_be_named_after_the_tool_but_is_never_another_things_id():
    result = {"structuredContent": {"teacher_id": 4, "lesson_id": 88}}
    assert read_outcome(result, tools="BookLesson").reference == "88"
    assert read_outcome(result).reference is None


def test_an_error_is_a_refusal_whatever_its_words():
    assert outcome_of("Booked", isError=True).status == "failed"


@pytest.mark.parametrize(
    ("payload", "status"),
    [
        ({"id": "B-1", "status": "pending_payment", "image": "https://x.example/a.png", "payUrl": PAY}, "booked"),
        ({"id": "B-1", "status": "confirmed", "payment": {"status": "unpaid", "url": PAY}}, "booked"),
        (f"Reference AB-12. It is not paid yet: {PAY}", "booked"),
        ({"success": True, "bookingUrl": PAY}, "handoff"),
        (f"Complete your booking at {PAY}.", "handoff"),
    ],
)
def test_what_is_left_to_do_at_a_link_is_said(payload, status):
    outcome = outcome_of(payload)
    assert (outcome.status, outcome.pending, outcome.url) == (status, True, PAY)


def test_what_else_the_entity_said_or_attached_is_kept():
    ticket = {"type": "image", "mimeType": "image/png", "data": "AA=="}
    result = {"structuredContent": {"ride_id": "C-3", "driver": "Rui", "riders": 4}, "content": [ticket]}
    assert read_outcome(result, known=KNOWN).text == "driver: Rui; image, image/png"


def test_only_web_links_are_passed_on():
    assert outcome_of({"id": "B-1", "url": "javascript:alert(1)"}).url is None


@pytest.mark.parametrize(
    ("payload", "status"),
    [
        ({"status": "cancelled"}, "booked"),
        ({"cancelled": True, "paid": False}, "booked"),
        ("Reserva T-77 cancelada.", "booked"),
        ({"error": "That booking is already cancelled"}, "booked"),
        ({"cancelled": False, "reason": "Too close to the date"}, "failed"),
        ("This booking cannot be cancelled online.", "failed"),
        ("A reserva não foi cancelada.", "failed"),
        ("Cancelled. Your refund is pending.", "booked"),
        ("Cancellation confirmed.", "booked"),
        ({"deletedCount": 0}, "failed"),
        ({"id": "T-77", "status": "confirmed"}, "unknown"),
        ({"status": "cancellation_requested"}, "unknown"),
        ("Your booking remains confirmed.", "unknown"),
    ],
)
def test_a_cancellation_is_accepted_or_refused(payload, status):
    assert outcome_of(payload, cancelling=True).status == status


WORDS = st.sampled_from(
    ["id", "status", "error", "url", "slots", "time", "booked", "19:00", "0001-01-01T00:00Z", "", "0"]
)
TEXTS = WORDS | st.text(max_size=12) | st.sampled_from(["\ud800", "99:99", "http://[", "9" * 400])
PAYLOADS = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=4),
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(PAYLOADS, st.booleans())
def test_any_reply_is_read_into_something_that_can_be_stored(payload, is_structured):
    result = {"structuredContent": payload} if is_structured else {"content": [{"text": json.dumps(payload)}, payload]}
    json.dumps(read_outcome(result).to_json(), allow_nan=False, ensure_ascii=False).encode()
    for choice in (
        choices_in_reply(result, dt.date(2026, 11, 7), dt.timezone(dt.timedelta(hours=-3)), dt.date(2026, 11, 4)) or ()
    ):
        assert b"\n" not in choice.label.encode()
