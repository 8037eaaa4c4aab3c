"""Defines what the live check tells an entity's author."""

from typing import Any

from common.results import ResultModel, omitted_if_none
from orchestrator.records.hints import ToolHints


class ParameterReport(ResultModel):
    name: str
    slot: str | None
    """What a request would put in it, by the name that a plan gives it."""
    reason: str
    required: bool


class Sample(ResultModel):
    """How the city read one reply."""

    count: int
    items: list[dict[str, Any]]
    text: str | None
    error: str | None


class ToolReport(ResultModel):
    name: str
    storefront: bool
    reason: str
    parameters: list[ParameterReport] | None = omitted_if_none()
    """Only for a storefront."""
    action: bool | None = omitted_if_none()
    """For any other tool, whether answers offer it for booking."""
    missing: list[str] | None = omitted_if_none()
    """The required values that only a visitor can give. The check makes none up, so it did not call the tool."""
    sample: Sample | None = omitted_if_none()


class Report(ResultModel):
    storefront: list[str]
    tags: list[str]
    """Those that were given, or else those that the server's own words suggest."""
    hints: dict[str, ToolHints]
    """The hints that were given, and those that the city suggests adding."""
    advice: list[str]
    tools: list[ToolReport]
