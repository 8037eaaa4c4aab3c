from playwright.sync_api import expect

from tests.browser.people import (
    HOSTILE,
    HTML,
    JAVASCRIPT,
    PLAN,
    QUIZ,
    REFLECTION,
    activity,
    button,
    heading,
    open_tab,
    say,
    send_attempt,
    write_code,
)


def test_the_demo_lesson_walks_all_four_stages_with_no_model(visit):
    page = visit("/lesson")
    button(page, "HTML: your first page").click()
    stage = page.get_by_role("list", name="Stages").locator("[aria-current]")

    page.get_by_label("<b>My garden</b>").check()
    send_attempt(page)
    expect(activity(page)).to_contain_text("Not that one")
    page.get_by_label("<h1>My garden</h1>").check()
    send_attempt(page)
    expect(stage).to_contain_text("Practise")
    expect(activity(page).get_by_text("a screen reader goes by meaning")).to_be_visible()

    write_code(page, "<main><h1>Ana</h1></main>")
    expect(heading(page.frame_locator("iframe"), "Ana")).to_be_visible()
    send_attempt(page)
    expect(activity(page).locator(".result .bad")).to_have_text("Fails:A paragraph with text, inside main")
    write_code(page, "<main><h1>Ana</h1><p>I like maps.</p></main>")
    send_attempt(page)
    expect(stage).to_contain_text("Explain")

    page.get_by_label("Your answer").fill("A screen reader finds no heading.")
    send_attempt(page)
    expect(stage).to_contain_text("Transfer")
    expect(activity(page)).to_contain_text("Recorded, not marked")

    write_code(page, "<main><h1>Soup</h1><p>Warm.</p><ul><li>Leek</li><li>Salt</li></ul></main>")
    send_attempt(page)
    expect(heading(page, "Lesson complete")).to_be_visible()
    expect(page.get_by_role("navigation")).to_contain_text("Lesson complete")
    button(page, "Activity Find the heading").click()
    expect(heading(page, "Attempt 1")).to_be_in_viewport()


def test_a_lesson_driven_over_mcp_appears_without_a_reload(visit, tutor):
    page = visit(tutor.start())
    expect(heading(page, "Your tutor is getting ready")).to_be_visible()
    tutor.do("set_learning_plan", learnerProfile={}, plan=PLAN)
    tutor.do("add_block", block=QUIZ)

    open_tab(page, "Hints")
    button(page, "Show a hint (2 left)").dblclick(delay=100)
    expect(page.get_by_text("Start at zero.")).to_be_visible()
    open_tab(page, "Plan")
    expect(page.get_by_text("Aim of transfer")).to_be_visible()
    open_tab(page, "Activity")
    page.get_by_label("three").check()
    page.get_by_label("How did you get there?").fill("I counted.")
    send_attempt(page)
    expect(activity(page)).to_contain_text("It counts 0, 1 and 2.")
    [attempt] = tutor.attempts()
    assert (attempt["reasoning"], attempt["confidence"], attempt["hintsUsed"]) == ("I counted.", 2, 1)

    tutor.advance()
    tutor.do("add_block", block=JAVASCRIPT)
    write_code(page, "const sum = (list) => list.reduce((a, b) => a + b);")
    send_attempt(page)
    expect(activity(page)).to_contain_text("Waiting for review")
    attempt = tutor.attempts()[-1]
    assert attempt["runtimeEvidence"]["checks"] == [{"label": "adds two", "passed": True}]

    tutor.do("review_attempt", attemptId=attempt["id"], passed=False, feedback="What about an **empty** list?")
    expect(activity(page).locator("strong", has_text="empty")).to_be_visible()
    expect(page.get_by_label("Your code")).to_be_visible()

    say(page, "It throws, right?")
    expect(page.get_by_role("log")).to_contain_text("It throws, right?")
    expect(page.get_by_label("Message to your tutor")).to_have_value("")
    assert len(tutor.events("learner_message")) == 1


def test_an_incomplete_attempt_says_what_is_missing_and_is_not_sent(visit, tutor):
    page = visit(tutor.start(QUIZ))
    button(page, "Send attempt").click()
    expect(activity(page)).to_contain_text("Choose an option first.")
    page.get_by_label("two").check()
    button(page, "Send attempt").click()
    expect(page.get_by_label("Guessing")).to_be_focused()
    assert tutor.attempts() == []


def test_a_second_miss_is_numbered_and_the_same_answer_again_is_called_that(visit, tutor):
    page = visit(tutor.start(QUIZ))
    for number, option in enumerate(["two", "four"], start=1):
        page.get_by_label(option).check()
        send_attempt(page)
        expect(heading(activity(page), f"Attempt {number}")).to_be_visible()
    send_attempt(page)
    expect(activity(page)).to_contain_text("That is what you sent last time.")
    assert len(tutor.attempts()) == 2


def test_what_a_learner_can_put_right_is_said_in_their_language(visit, tutor):
    checks = [{"label": "Um item", "selector": "li", "kind": "exists"}]
    page = visit(tutor.start(HTML | {"checks": checks}, title="Listas"), locale="pt-BR")
    page.get_by_label("Acho que sim").check()
    for code, advice in [("<div>" * 200, "Feche as tags abertas"), ("x" * 50_001, "até 50.000 caracteres")]:
        write_code(page, code)
        button(page, "Enviar tentativa").click()
        expect(activity(page)).to_contain_text(advice)

    page.get_by_role("link", name="Nova aula").click()
    page.get_by_label("Tem um código de retomada?").fill("nb-errado")
    button(page, "Abrir esse caderno").click()
    expect(page.get_by_text("Nenhum caderno aqui tem esse código.")).to_be_visible()


def test_a_click_in_one_tab_does_not_wipe_the_draft_written_in_another(visit, tutor):
    url = tutor.start(REFLECTION)
    page = visit(url)
    other = page.context.new_page()
    other.goto(url)
    expect(other.get_by_label("Your answer")).to_be_visible()
    page.get_by_label("Your answer").fill("A long thought")
    other.wait_for_function("() => JSON.stringify(localStorage).includes('A long thought')")
    other.get_by_label("Certain").check()
    other.reload()
    expect(other.get_by_label("Your answer")).to_have_value("A long thought")


def test_an_update_keeps_the_draft_the_caret_and_the_focus_and_so_does_a_reload(visit, tutor):
    page = visit(tutor.start(REFLECTION))
    page.get_by_label("Message to your tutor").fill("half a question")
    answer = page.get_by_label("Your answer")
    answer.fill("It is offset")
    for _ in "offset":
        page.keyboard.press("ArrowLeft")

    tutor.do("add_block", block={"type": "message", "title": "Take your time", "body": "No hurry."})
    expect(heading(page, "Take your time")).to_be_visible()
    page.keyboard.type("an ")
    expect(answer).to_have_value("It is an offset")

    page.reload()
    expect(answer).to_have_value("It is an offset")
    expect(page.get_by_label("Message to your tutor")).to_have_value("half a question")


def test_the_draft_of_a_replaced_activity_can_still_be_read(visit, tutor):
    page = visit(tutor.start(REFLECTION))
    page.get_by_label("Your answer").fill("A thought worth keeping")
    tutor.do("add_block", block=QUIZ, replace=True)
    page.locator("summary", has_text="Replaced").click()
    expect(page.get_by_text("A thought worth keeping")).to_be_visible()


def test_notes_never_leave_the_browser(visit, tutor):
    sent = []

    def record(request):
        sent.append(f"{request.url} {request.headers} {request.post_data}")

    page = visit(tutor.start(REFLECTION), before=lambda page: page.on("request", record))
    open_tab(page, "Notes")
    page.get_by_label("Your notes").fill("zebra-secret")
    open_tab(page, "Activity")
    page.get_by_label("Your answer").fill("public-answer")
    send_attempt(page)
    say(page, "public-message")
    expect(page.get_by_role("log")).to_contain_text("public-message")

    page.reload()
    open_tab(page, "Notes")
    expect(page.get_by_label("Your notes")).to_have_value("zebra-secret")
    assert "public-answer" in str(sent)
    assert "zebra-secret" not in str(sent)
    assert page.context.cookies() == []


def test_offline_loses_nothing_and_the_lesson_comes_back_by_itself(visit, tutor):
    page = visit(tutor.start(REFLECTION))
    page.get_by_label("Your answer").fill("Written on the train")
    page.context.set_offline(True)
    send_attempt(page)
    say(page, "Are you there?")
    expect(page.get_by_text("The server cannot be reached")).to_have_count(2)
    expect(page.get_by_text("Offline.")).to_be_visible()
    expect(page.get_by_label("Message to your tutor")).to_have_value("Are you there?")

    page.context.set_offline(False)
    expect(page.get_by_text("Offline.")).to_be_hidden()
    send_attempt(page)
    expect(activity(page)).to_contain_text("Waiting for review")
    assert [attempt["answer"] for attempt in tutor.attempts()] == ["Written on the train"]


def test_a_link_to_no_lesson_says_so(visit):
    expect(heading(visit("/lesson#" + "a" * 26), "No lesson at this link")).to_be_visible()


def test_with_no_tutor_the_panel_says_how_to_bring_one_who_then_finds_the_lesson(visit, tutor):
    page = visit("/lesson")
    page.get_by_label("Topic").fill("Fractions")
    page.get_by_label("What do you want to be able to do?").fill("Add two of them")
    button(page, "Start the lesson").click()
    request = page.get_by_text("My resume code is").inner_text()
    [found] = tutor.call("tutor_list_sessions", notebook=request.split()[-1])["sessions"]
    assert found["url"] == page.url


def test_what_a_tutor_or_a_learner_wrote_stays_text(visit, tutor):
    nodes = [{"id": "a", "label": HOSTILE, "detail": HOSTILE}, {"id": "b", "label": "second"}]
    edges = [{"from": "a", "to": "b"}, {"from": "b", "to": "a"}]
    url = tutor.start(
        {"type": "message", "title": HOSTILE, "body": f"{HOSTILE} [a](javascript:alert(1)) ![b](http://127.0.0.1/b)"},
        {"type": "diagram", "title": HOSTILE, "caption": HOSTILE, "nodes": nodes, "edges": edges},
        {"type": "chart", "title": "Zero", "caption": HOSTILE, "points": [{"label": HOSTILE, "value": 0}]},
        QUIZ | {"title": HOSTILE, "prompt": HOSTILE, "options": [HOSTILE, "no"], "correctIndex": 0, "hints": []},
        title=HOSTILE,
    )
    page = visit(url)
    page.locator(".diagram button").first.click()
    expect(page.locator(".diagram-detail")).to_contain_text("Leads to: second")
    page.get_by_role("radio", name=HOSTILE).check()
    page.get_by_label("How did you get there?").fill(HOSTILE)
    send_attempt(page)
    expect(activity(page)).to_contain_text("Passed")
    say(page, rf"# {HOSTILE} matches \(a\) or *b*")
    expect(page.locator(".learner")).to_contain_text(rf"# {HOSTILE} matches \(a\) or *b*")

    expect(page.get_by_role("heading", level=1)).to_have_text(HOSTILE)
    expect(page.locator(".planted, main img, a[href^=javascript]")).to_have_count(0)
