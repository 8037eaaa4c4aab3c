import json

from playwright.sync_api import expect

from tests.browser.loopback import loopback
from tests.browser.people import (
    HTML,
    JAVASCRIPT,
    activity,
    button,
    heading,
    needs_bundles,
    send_attempt,
    without_node,
    write_code,
)


def run(page, code):
    write_code(page, code)
    button(page, "Run tests").click()


def test_an_endless_loop_is_stopped_and_the_next_run_works(visit, tutor):
    page = visit(tutor.start(JAVASCRIPT))
    run(page, "console.log('before the loop'); while (true) {}")
    expect(activity(page)).to_contain_text("Stopped after 1.5 seconds")
    expect(activity(page).locator("pre")).to_have_text("before the loop")

    run(page, "function sum([a, b]) { return a + b }\nsetTimeout(() => console.log({ late: [1] }), 20) // done")
    expect(activity(page).locator(".checks .good")).to_contain_text("adds two")
    expect(activity(page).locator("pre")).to_have_text("{ late: [ 1 ] }")


def test_a_mistake_in_the_code_is_shown_to_the_learner(visit, tutor):
    page = visit(tutor.start(JAVASCRIPT))
    run(page, "const = 1")
    expect(activity(page)).to_contain_text("SyntaxError")
    run(page, "const total = 0")
    expect(activity(page).locator(".checks .bad")).to_contain_text("sum is not defined")


@needs_bundles
def test_values_are_printed_as_node_prints_them_for_the_learner_and_the_tutor(visit, tutor):
    page = visit(tutor.start(JAVASCRIPT))
    run(page, "console.log([1, 2].map(n => { n * 2 }), [NaN, -Infinity], new Set([1]), /a+/g, { n: 1n, f() {} })")
    printed = "[ undefined, undefined ] [ NaN, -Infinity ] Set(1) { 1 } /a+/g { n: 1n, f: [Function: f] }"
    expect(activity(page).locator("pre")).to_have_text(printed)
    send_attempt(page)
    expect(activity(page)).to_contain_text("Waiting for review")
    assert tutor.attempts()[0]["runtimeEvidence"]["output"] == printed + "\n"
    button(page, "Change").click()
    run(page, "console.log(Promise.resolve(1), new Set([1]).keys())")  # Neither pending nor empty.
    expect(activity(page)).to_contain_text("Promise { … } Set Iterator { … }")


def test_what_happens_later_is_shown_too(visit, tutor):
    page = visit(tutor.start(JAVASCRIPT))
    for code, shown in {
        "async function go() { throw new Error('in async') } go()": "Error: in async",
        "setTimeout(() => { null.x }, 10)": "TypeError",
        "Promise.reject(404)": "Uncaught 404",
        "setTimeout(() => console.log(6 * 7), 2000)": "42",
        "let n = 0; const id = setInterval(() => n++ < 2 ? console.log('tick', n) : clearInterval(id), 50)": "tick 2",
        "setTimeout(() => {}, 60_000)": "a timer or a promise was still waiting",
    }.items():
        run(page, code)
        expect(activity(page).locator(".outcome").first).to_contain_text(shown)


def test_the_tutor_gets_the_run_that_the_learner_saw_unless_the_code_has_changed_since(visit, tutor):
    page = visit(tutor.start(JAVASCRIPT))
    run(page, "console.log(Math.random())")
    seen = activity(page).locator(".outcome pre").inner_text()
    send_attempt(page)
    button(page, "Change").click()
    write_code(page, "console.log('changed')")
    send_attempt(page)
    expect(activity(page).locator(".result")).to_contain_text("changed")
    assert [each["runtimeEvidence"]["output"].strip() for each in tutor.attempts()] == [seen.strip(), "changed"]


def test_a_language_that_cannot_run_here_gets_the_editor_alone(visit, tutor):
    page = visit(tutor.start(HTML | {"language": "Rust", "starterCode": "fn main() {}"}))
    expect(activity(page)).to_contain_text("The panel does not run rust.")
    send_attempt(page)
    expect(activity(page)).to_contain_text("Waiting for review")


def test_the_worker_reaches_no_network(visit, tutor):
    with loopback() as server:
        ways = {
            "fetch": "fetch(url, { mode: 'no-cors' })",
            "xhr": "{ const x = new XMLHttpRequest(); x.open('GET', url, false); x.send() }",
            "importScripts": "importScripts(url)",
            "import": "import(url)",
            "socket": "new Promise((ok, no) => Object.assign(new WebSocket(url), { onopen: ok, onerror: no }))",
            "events": "new Promise((ok, no) => Object.assign(new EventSource(url), { onopen: ok, onerror: no }))",
            "own server": "fetch('/health')",
        }
        tests = [
            {"label": name, "expression": f"(async () => {way})().then(() => false, () => true)"}
            for name, way in ways.items()
        ]
        page = visit(tutor.start(JAVASCRIPT | {"tests": tests}))
        run(page, f"const url = {json.dumps(server.url)};")
        expect(activity(page).locator(".checks .good")).to_have_count(len(ways))
        assert server.connections == 0


def test_the_preview_shows_styles_but_runs_no_script_and_reaches_no_network(visit, tutor):
    with loopback() as server:
        page = visit(tutor.start(HTML))
        write_code(
            page,
            """<meta http-equiv="refresh" content="0; url=URL"><link rel="preconnect" href="URL">
            <link rel="stylesheet" href="URL">
            <style>@import "URL"; h1 { color: rgb(1, 2, 3); background: url(URL) }</style>
            <h1>Quiet</h1><a href="URL">away</a><form action="URL"><button>post</button></form>
            <img src="URL" onerror="document.body.remove()"><video src="URL"></video><iframe src="URL"></iframe>
            <script src="URL"></script><script>document.body.remove()</script>""".replace("URL", server.url),
        )
        preview = page.frame_locator("iframe")
        expect(heading(preview, "Quiet")).to_have_css("color", "rgb(1, 2, 3)")
        preview.get_by_text("away").click()
        preview.get_by_text("post").click()
        expect(heading(preview, "Quiet")).to_be_visible()
        send_attempt(page)
        expect(activity(page)).to_contain_text("Waiting for review")
        assert server.connections == 0


def test_without_codemirror_a_textarea_indents_runs_and_lets_the_keyboard_out(visit, tutor):
    page = visit(tutor.start(JAVASCRIPT), before=without_node)
    editor = page.locator("textarea[aria-label='Your code']")
    editor.press_sequentially("function sum([a, b]) {\n")
    editor.press("Tab")
    editor.press_sequentially("const c = a + b\nreturn c }")
    expect(editor).to_have_value("function sum([a, b]) {\n  const c = a + b\n  return c }")
    editor.press("Control+Enter")
    expect(activity(page).locator(".checks .good")).to_contain_text("adds two")
    editor.press("Escape")
    editor.press("Tab")
    expect(button(page, "Run tests")).to_be_focused()
    send_attempt(page)
    expect(activity(page)).to_contain_text("Waiting for review")


def test_starting_over_can_be_taken_back_and_previews_leave_the_back_button_alone(visit, tutor):
    page = visit(tutor.start(HTML | {"starterCode": "<h1>Starter</h1>"}))
    preview = page.frame_locator("iframe")
    write_code(page, "<h1>Mine</h1>")
    expect(heading(preview, "Mine")).to_be_visible()
    steps_back = page.evaluate("history.length")
    button(page, "Start over").click()
    expect(heading(preview, "Starter")).to_be_visible()
    button(page, "Bring my code back").click()
    expect(heading(preview, "Mine")).to_be_visible()
    assert page.evaluate("history.length") == steps_back
