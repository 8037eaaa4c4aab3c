"""Spans through OpenTelemetry's API. Until a tracer provider is set, nothing is imported and no span is made.

A span holds names and error codes only. Arguments and messages may be personal, so they are never recorded.
"""

import sys
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, Literal

from common.errors import Gta7Error

TRACEPARENT = "traceparent"

SpanKind = Literal["SERVER", "CLIENT"]

_NO_SPAN = nullcontext()


def span(
    name: str, kind: SpanKind, attributes: Mapping[str, str], traceparent: Any = None
) -> AbstractContextManager[None]:
    """Makes a span current. Its parent is the caller's `traceparent` if that is valid, and else the current span."""
    return _recorded_span(name, kind, attributes, traceparent) if _is_tracing() else _NO_SPAN


def mark_failed(code: str) -> None:
    """Marks the current span as failed."""
    if _is_tracing():
        from opentelemetry import trace

        trace.get_current_span().set_attribute("error.type", code)
        trace.get_current_span().set_status(trace.StatusCode.ERROR)


def trace_context() -> dict[str, str]:
    """Returns the current span's `traceparent` to pass on. Baggage and vendors' state are not for strangers."""
    if not _is_tracing():
        return {}
    from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

    carrier: dict[str, str] = {}
    TraceContextTextMapPropagator().inject(carrier)
    carrier.pop("tracestate", None)
    return carrier


def _is_tracing() -> bool:
    trace = sys.modules.get("opentelemetry.trace")  # Whoever sets a provider has imported it.
    return trace is not None and not isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider)


@contextmanager
def _recorded_span(name: str, kind: SpanKind, attributes: Mapping[str, str], traceparent: Any) -> Iterator[None]:
    from opentelemetry import context, trace
    from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

    parent = context.get_current()
    if isinstance(traceparent, str):
        parent = TraceContextTextMapPropagator().extract({TRACEPARENT: traceparent}, parent)
    with trace.get_tracer("gta7-city").start_as_current_span(
        name, parent, trace.SpanKind[kind], attributes, record_exception=False, set_status_on_exception=False
    ):
        try:
            yield
        except Exception as error:
            mark_failed(error.code if isinstance(error, Gta7Error) else type(error).__name__)
            raise
