"""Settings that are valid one by one, and still not what the keeper meant."""

import difflib
from collections.abc import Iterator
from pathlib import Path

from api.cli.doctor.findings import Finding
from api.config.settings import CREDENTIAL_PREFIX, Settings
from tutor.exercise.config_check import check_catalog
from tutor.exercise.project.catalog import Catalog

_SHORT_WORD = 12


def examine_settings(settings: Settings) -> Iterator[Finding]:
    yield from _secrets(settings)
    yield from _misspellings(settings)
    if settings.hosted and settings.allow_private:
        yield Finding("warning", "GTA7_ALLOW_PRIVATE lets strangers make this host call its own network. Unset it.")
    catalog = Catalog.locate(settings.project_root, Path.cwd())
    if not catalog.is_sample:
        yield from (Finding(*remark) for remark in check_catalog(catalog))
    if settings.agent == "compatible" and not (settings.agent_url and settings.agent_model):
        yield Finding("problem", "TUTOR_AGENT is compatible, so set TUTOR_AGENT_URL and TUTOR_AGENT_MODEL too.")
    if settings.agent == "luna" and settings.hosted and not settings.openai_key:
        yield Finding("problem", "TUTOR_AGENT is luna, so a hosted city needs OPENAI_API_KEY too.")
    if not settings.github_token and settings.environment.get("GTA7_GITHUB_REPO", "").strip():
        yield Finding("warning", "GTA7_GITHUB_REPO does nothing until GTA7_GITHUB_TOKEN is set too.")


def _secrets(settings: Settings) -> Iterator[Finding]:
    if not settings.magic_word:
        yield Finding("warning", "GTA7_MAGIC_WORD is not set, so every keeper's tool refuses. Set it to a long phrase.")
    elif settings.hosted and len(settings.magic_word) < _SHORT_WORD:
        yield Finding("warning", f"GTA7_MAGIC_WORD is easy to guess. Make it {_SHORT_WORD} characters or more.")
    else:
        yield Finding("ok", "GTA7_MAGIC_WORD is set.")
    if settings.secret and settings.secret == settings.magic_word:
        yield Finding("problem", "GTA7_SECRET is the magic word, which gets typed into chats. Give it its own value.")
    elif settings.secret:
        yield Finding("ok", "GTA7_SECRET is set.")
    elif settings.hosted:
        yield Finding("warning", "GTA7_SECRET is not set, so nothing can be signed. Set it to 32 random characters.")


def _misspellings(settings: Settings) -> Iterator[Finding]:
    known = [field.alias for field in Settings.model_fields.values() if field.alias]
    for name in settings.environment:
        if name.startswith(("GTA7_", "TUTOR_")) and name not in known and not name.startswith(CREDENTIAL_PREFIX):
            nearest = difflib.get_close_matches(name, known, n=1)
            advice = f"Did you mean {nearest[0]}?" if nearest else "Unset it."
            yield Finding("warning", f"{name} is not a setting. {advice}")
