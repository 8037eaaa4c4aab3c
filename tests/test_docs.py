import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def links_of(page):
    """Each relative link, as its file and its anchor."""
    links = (link.partition("#") for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose_of(page)))
    return [((page.parent / file).resolve() if file else page, anchor) for file, _, anchor in links]


def anchors_of(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_relative_link_and_anchor_resolves(page):
    for file, anchor in links_of(page):
        assert file.exists()
        assert not anchor or anchor in anchors_of(file)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_source_file_that_is_named_exists(page):
    named = re.findall(r"`((?:api|bench|common|lexicon|orchestrator|scripts|store|web)/[\w./-]*)`", prose_of(page))
    assert [path for path in named if not (ROOT / path).exists()] == []


def test_the_readme_and_the_guides_stay_short():
    pages = [ROOT / "README.md", *ROOT.glob("docs/guides/*.md")]
    assert sum(len(page.read_text(encoding="utf-8").split()) for page in pages) < 7000


def test_the_readme_leads_to_every_page():
    readme = ROOT / "README.md"
    assert set(PAGES) - {file for file, _ in links_of(readme)} == {readme}
