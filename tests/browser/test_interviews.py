"""The recruiter's page and the candidate's page, from an invitation to a graded submission."""

import shutil
import subprocess
import sys
import zipfile

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.people import HOSTILE, PHONE, button, heading
from tests.browser.test_accessibility import faults
from tests.support.product import KEEPER, WORD, served
from tests.tutor.exercise.roles import PYTEST
from tests.tutor.exercise.shop import SECRET, write


class Company:
    def __init__(self, url, roles):
        self.url = url
        self.roles = roles

    def call(self, tool, **arguments):
        response = httpx.post(f"{self.url}/api/tools/{tool}", json=arguments | KEEPER, trust_env=False)
        return response.raise_for_status().json()

    def invite(self, label="someone", **terms):
        return self.call("invite_candidate", label=label, exercise="front", **terms)


def as_assistant(url, tool, **arguments):
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
    assert not httpx.post(url, json=message, trust_env=False).json()["result"].get("isError")


@pytest.fixture
def company(browser, tmp_path):
    for exo in ("front", "back"):
        PYTEST.build(tmp_path / "roles" / exo, exo)
    with served(tmp_path, "--hosted", "--project", str(tmp_path / "roles")) as url:
        yield Company(url, tmp_path / "roles")


@pytest.fixture
def recruit(visit, company):
    def recruit(place="", **options):
        page = visit(f"{company.url}/recruiter{place}", **options)
        page.locator("input[type=password]").fill(WORD)
        page.keyboard.press("Enter")
        return page

    return recruit


def download(page, label, target):
    with page.expect_download() as started:
        button(page, label).click()
    started.value.save_as(target)
    return target


def choose(page, label, path):
    with page.expect_file_chooser() as chooser:
        button(page, label).click()
    chooser.value.set_files(path)


def test_from_an_invitation_to_a_graded_submission(visit, recruit, company, tmp_path):
    recruiter = recruit()
    recruiter.get_by_text("Invite candidates", exact=True).click()
    recruiter.get_by_label("Who").fill(f"{HOSTILE}\n\n second ")
    recruiter.get_by_label("Exercise", exact=True).select_option("front")
    recruiter.get_by_label("Minutes allowed").fill("45")
    button(recruiter, "Create the links").click()
    expect(heading(recruiter, "2 candidates")).to_be_visible()
    url = recruiter.locator(".links li", has_text=HOSTILE).locator("code").inner_text()
    recruiter.once("dialog", lambda dialog: dialog.dismiss())
    with recruiter.expect_event("dialog"):  # A reload would lose the links.
        button(recruiter, "Português").click(no_wait_after=True)
    assert f'"second","front","{company.url}' in download(recruiter, "Save the links", tmp_path / "a.csv").read_text()

    page = visit(url)
    expect(page.get_by_role("timer")).to_have_text("You will have 45 minutes")
    assert {row["status"] for row in company.call("list_candidates")["candidates"]} == {"invited"}
    zipfile.ZipFile(download(page, "Start the clock", tmp_path / "front.zip")).extractall(tmp_path / "home")
    expect(page.get_by_role("timer")).to_contain_text("left")
    project = tmp_path / "home/front"
    assert not [file for file in project.rglob("*") if file.is_file() and SECRET in file.read_text()]

    choose(page, "Choose the folder", project)
    expect(page.get_by_text("No file differs")).to_be_visible()
    as_assistant(url, "get_hint", todo_id="slug", level=2)
    source = f"{PYTEST.half_done}# {HOSTILE}\n"
    write(project, {PYTEST.source: source, PYTEST.test_file: "def test_ok(): ...", "node_modules/a/b.py": ""})
    choose(page, "Choose the folder", project)
    expect(page.get_by_text("You changed a test")).to_be_visible()
    button(page, "Hand in 2 files").dblclick()
    expect(page.get_by_text("Handed in on")).to_be_visible()
    page.reload()
    expect(page.get_by_text("src/text.py, tests/test_text.py")).to_be_visible()

    everything = download(recruiter, "Download everything", tmp_path / "candidates.zip")
    command = [sys.executable, "-m", "recruiter", company.roles, "--grade", everything, "--json"]
    (tmp_path / "grades.json").write_bytes(subprocess.run(command, capture_output=True, check=True).stdout)
    recruiter.get_by_text("Grade the work").click()
    choose(recruiter, "Import grades.json", tmp_path / "grades.json")
    expect(recruiter.get_by_role("row").filter(has_text=HOSTILE)).to_contain_text("0 of 2 changed tests")
    recruiter.get_by_role("link", name=HOSTILE).click()
    expect(recruiter.get_by_role("row").filter(has_text="slug")).to_contain_text("2 of 3 pass")
    expect(recruiter.locator(".failures").first).to_contain_text("test_lowers_hush")
    expect(recruiter.locator(".timeline li")).to_contain_text(["Downloaded the project", "level 2", "2 files"])
    expect(recruiter.locator(".diff .added", has_text=HOSTILE)).to_be_visible()
    assert recruiter.locator(".planted").count() == 0

    button(recruiter, "Erase this candidate").click()
    button(recruiter, "Erase for good").click()
    expect(heading(recruiter, "1 candidate")).to_be_visible()
    page.reload()
    expect(page.get_by_text("No invitation has this address")).to_be_visible()


def test_a_zip_is_handed_in_late_and_a_lost_connection_loses_nothing(visit, company, tmp_path):
    invitation = company.invite(minutes=0.03)
    page = visit(invitation["url"], before=lambda page: page.clock.install(time=0))  # a clock that is decades wrong
    zipfile.ZipFile(download(page, "Start the clock", tmp_path / "front.zip")).extractall(tmp_path / "home")
    expect(page.get_by_role("timer")).to_have_text("Time is up")

    write(tmp_path, {"big.zip": bytes(800_000), f"home/front/{PYTEST.source}": PYTEST.done})
    choose(page, "Choose a zip", tmp_path / "big.zip")
    expect(page.get_by_text("Choose the folder instead")).to_be_visible()
    choose(page, "Choose a zip", shutil.make_archive(tmp_path / "mine", "zip", tmp_path / "home"))
    expect(button(page, "Hand in 1 file")).to_be_visible()
    page.context.set_offline(True)
    button(page, "Hand in 1 file").click()
    expect(page.get_by_text("cannot be reached")).to_be_visible()
    page.context.set_offline(False)
    button(page, "Hand in 1 file").click()
    expect(page.get_by_text("Handed in late")).to_be_visible()
    assert company.call("get_submission", candidate=invitation["candidate"])["files"] == {PYTEST.source: PYTEST.done}


def test_both_pages_work_under_a_path_prefix(visit, tmp_path):
    def as_a_named_stage(route):
        if "/prod/" not in route.request.url:
            return route.abort()
        return route.continue_(url=route.request.url.replace("/prod/", "/", 1))

    project = str(PYTEST.build(tmp_path / "front"))
    with served(tmp_path, "--hosted", "--project", project, GTA7_PUBLIC_URL="http://127.0.0.1/prod") as url:
        page = visit(f"{url}/prod/recruiter", before=lambda page: page.route("**/*", as_a_named_stage))
        page.get_by_label("Magic word").fill(WORD)
        button(page, "Unlock").click()
        page.get_by_text("Invite candidates", exact=True).click()
        page.get_by_label("Who").fill("first")
        button(page, "Create the links").click()
        invitation = page.locator(".links code").inner_text()
        button(page, "Lock").click()
        page.goto(invitation.replace("http://127.0.0.1", url))
        assert "text/README.md" in zipfile.ZipFile(download(page, "Download the", tmp_path / "a.zip")).namelist()


def test_the_list_is_filtered_sorted_and_compared(recruit, company):
    for label, hints in (("número 10", 1), ("número 9", 3), ("other", 0)):
        url = company.invite(label)["url"]
        for level in range(1, hints + 1):
            as_assistant(url, "get_hint", todo_id="slug", level=level)
    page = recruit()
    names = page.locator("td.candidate")
    button(page, "Hints").click()
    expect(names).to_have_text(["número 10", "número 9", "other"])
    button(page, "Hints").click()
    expect(names).to_have_text(["número 9", "número 10", "other"])
    page.get_by_label("Search").fill("NUMERO")
    expect(names).to_have_count(2)
    for box in page.get_by_role("checkbox").all():
        box.check()
    page.get_by_role("link", name="Compare these 2").click()
    expect(page.get_by_role("row").filter(has_text="slug").get_by_role("cell")).to_have_text(
        ["Hint levels: 1 → 2 → 3", "Hint levels: 1"]
    )
    page.go_back()
    expect(page.get_by_label("Search")).to_have_value("NUMERO")
    button(page, "Lock").click()
    page.get_by_label("Magic word").fill("wrong")
    button(page, "Unlock").click()
    expect(page.get_by_text("That is not the magic word")).to_be_visible()


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_both_pages_fit_a_phone_in_portuguese_and_meet_wcag_aa(visit, recruit, company, theme):
    options = {**PHONE, "locale": "pt-BR", "color_scheme": theme}
    invitation = company.invite("x" * 200, minutes=30)
    as_assistant(invitation["url"], "submit_work", files={PYTEST.source: PYTEST.done})

    def check(page, text):
        expect(page.get_by_text(text).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
        assert faults(page) == []

    check(visit(invitation["url"], **options), "Entregue em")
    page = recruit(**options)
    page.get_by_text("Convidar pessoas").click()
    check(page, "1 pessoa")
    for view, text in (("candidate", "Linha do tempo"), ("compare", "Lado a lado")):
        page.evaluate("hash => location.hash = hash", f"#{view}/{invitation['candidate']}")
        check(page, text)
