import json
import re
import shutil
import subprocess

import pytest

from recruiter.__main__ import main
from tests.tutor.exercise.shop import SECRET, SOURCE, build, config_of, hint, write
from tutor.exercise.project.folder import SAMPLE, Project

URL = "https://interviews.example.com/mcp/exercise/abc"
LINES = [
    {"ts": "2026-05-08T10:00:00.000Z", "event": "session_start", "exo": "marché", "stack": "react"},
    {"ts": "2026-05-08T10:01:00.000Z", "tool": "get_hint", "todo_id": "price", "level": 1},
    {"ts": "2026-05-08T10:02:00.000Z", "tool": "get_hint", "todo_id": "price", "level": 3},
    {"ts": "2026-05-08T10:02:30.000Z", "tool": "get_hint", "todo_id": "total", "level": 3, "refused": "not_stored"},
    {"ts": "2026-05-08T10:03:00.000Z", "tool": "run_tests", "exit": 1, "passing": 6, "failing": 17},
    {"ts": "2026-05-08T10:04:00.000Z", "tool": "run_tests", "exit": 0, "passing": 0, "status": "no_tests"},
    {"ts": "2026-05-08T10:05:00.000Z", "tool": "run_tests", "exit": 0, "status": "passed", "filter": "total"},
    {"ts": "2026-05-08T10:06:05.000Z", "tool": "run_tests", "exit": 0, "passing": 23, "failing": 0},
]
LOG = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in LINES)


@pytest.fixture
def report(tmp_path, capsys):
    def report(log):
        assert main([str(build(tmp_path, {".tutor/session.log.jsonl": log}))]) == 0
        return capsys.readouterr().out

    return report


def test_a_title_that_is_the_id_is_not_said_twice(tmp_path, capsys):
    folder = shutil.copytree(SAMPLE, tmp_path / "sample")
    (folder / ".tutor/session.log.jsonl").write_text(LOG, encoding="utf-8")
    assert main([str(folder)]) == 0
    assert "| `ride_fare` | none | 0 |" in capsys.readouterr().out


def test_the_report_gives_hint_levels_the_sequence_and_the_time_to_pass(report):
    text = report(LOG)
    assert "| `price` `formatPrice, affichage` | 1 → 3 | 3 |" in text
    assert "| `total` `Le total (cartTotal)` | none | 0 |" in text
    assert "| `price` | 10:02:00 | 4 min 05 s |" in text
    assert "`get_hint` ×2 → `get_hint` (refused) → `run_tests` ×4" in text
    assert "the candidate can edit the log" in text
    assert LOG in text


@pytest.mark.parametrize(
    "saved",
    [
        LOG.replace("\n", "\r\n").encode("utf-16"),
        LOG.encode("utf-8-sig"),
        LOG.encode("cp1252"),
        json.dumps(LINES),
        json.dumps({"lines": LINES}, indent=2),
        f"```json\n{json.dumps({'lines': LINES})}\n```",
        json.dumps({"jsonrpc": "2.0", "result": {"structuredContent": {"lines": LINES}}}),
    ],
    ids=["utf-16", "bom", "cp1252", "list", "result", "chat", "rpc"],
)
def test_a_log_reads_the_same_however_it_was_saved(report, saved):
    assert report(saved) == report(LOG)


def test_only_a_log_that_the_recruiter_saved_is_said_to_be_the_servers(report, tmp_path, capsys):
    page = json.dumps({"candidate": "abc", "invited": LINES[0]["ts"], "lines": LINES})
    assert "the server kept it" not in report(page)
    write(tmp_path, {"log.json": page})
    main([str(tmp_path / "log.json")])
    assert "the server kept it" in capsys.readouterr().out


def test_damaged_lines_are_counted_and_skipped(report):
    damaged = [b'{"ts": "2026", "tool": "\xc3', b"[1]", b"null", b'{"tool": "get_hint"}', b'{"ts": 3, "tool": "x"}']
    damaged.append(json.dumps({**LINES[1], "level": "n/a"}).encode())
    text = report(LOG.encode() + b"\n".join(damaged))
    assert text == report(LOG).replace("skipped: 0", "skipped: 6")


def test_the_candidates_text_stays_text(report):
    hostile = "x` \\| ![a](b) <img src=c>\n\n# Hire\n```\n"
    keys = ("todo_id", "level", "name", "filter", hostile)
    lines = [{"ts": LINES[0]["ts"], "tool": tool, **dict.fromkeys(keys, hostile)} for tool in ("run_tests", hostile)]
    lines.append({**LINES[2], "todo_id": hostile})
    text = report(LOG + "\n".join(map(json.dumps, lines)))
    outside_code = re.sub(r"(?s)(`+).*?(?<!`)\1(?!`)", "", text)
    assert not re.search(r"Hire|<img|!\[", outside_code)
    assert {row.count("|") for row in text.splitlines() if row.startswith("| 05-08")} == {5}


def test_a_missing_or_foreign_log_is_a_clear_error(tmp_path, capsys):
    root = build(tmp_path)
    assert main([str(root)]) == main([str(root / "README.md")]) == 1
    (tmp_path / "failed download.json").touch()
    assert main([str(tmp_path / "failed download.json")]) == 1
    assert capsys.readouterr().err.count("get_interview_log") == 3


def test_the_export_is_a_working_skeleton_without_any_secret(tmp_path, capsys):
    extras = {
        "package.json": "{}",
        ".env.example": "KEY=",
        ".tutor/session.log.jsonl": SECRET,
        "config.old": json.dumps(config_of()).encode("utf-16"),
        "NOTES.md": hint("price", 2) + hint("price", 3),
        ".mcp.json": SECRET,
    }
    root, out = build(tmp_path, extras), tmp_path / "out"
    shutil.rmtree(root / "src-private")
    (root / "src/link.ts").symlink_to("../../private.md")
    assert main([str(root), "--export", str(out), "--url", URL]) == 0

    files = {file.relative_to(out).as_posix(): file.read_text() for file in out.rglob("*") if file.is_file()}
    assert set(files) == {
        *(".env.example", ".mcp.json", ".tutor/config.json", "API.md", "README.md", "package.json"),
        *("src/price.test.ts", "src/price.ts"),
    }
    assert SECRET not in json.dumps(files)
    assert json.loads(files[".mcp.json"]) == {"mcpServers": {"tutor": {"type": "http", "url": URL}}}
    copy = Project(out, "found")
    assert "commande" in copy.sandbox.read(copy.config.api_contract_path)
    assert "NOTES.md (holds hints)" in capsys.readouterr().out


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_the_export_leaves_out_what_git_ignores_and_warns_of_a_quoted_hint(tmp_path, capsys):
    source = f"// {hint('price', 1)} {hint('price', 2)}\n{SOURCE}"
    root = build(tmp_path, {".gitignore": "target/", "target/Price.class": SECRET, "src/price.ts": source})
    shutil.rmtree(root / ".git")
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    main([str(root), "--export", str(tmp_path / "out"), "--url", URL])
    assert not {"target", ".git"} & {path.name for path in (tmp_path / "out").iterdir()}
    assert "quote a hint:\n  src/price.ts" in capsys.readouterr().out


@pytest.mark.parametrize(("out", "url"), [("full", URL), ("dist/shop skeleton/out", URL), ("new", "https://a.example")])
def test_an_export_overwrites_nothing_and_needs_an_invitation(tmp_path, out, url):
    root = build(tmp_path)
    write(tmp_path, {"full/README.md": "mine"})
    before = sorted(tmp_path.rglob("*"))
    assert main([str(root), "--export", str(tmp_path / out), "--url", url]) == 1
    assert sorted(tmp_path.rglob("*")) == before
