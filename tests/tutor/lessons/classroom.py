"""One lesson, with the tutor on MCP and the learner on the panel's routes."""

STAGES = ["predict", "practice", "explain", "transfer"]
MESSAGE = {"type": "message", "title": "Loops", "body": "A loop repeats."}
QUIZ = {
    "type": "quiz",
    "title": "Count",
    "prompt": "How often does range(3) loop?",
    "options": ["two", "three", "four", "never"],
    "correctIndex": 1,
    "explanation": "hidden explanation",
    "hints": ["hidden hint one", "hidden hint two"],
}
PAGE = {
    "type": "code",
    "title": "A list",
    "prompt": "List a fruit.",
    "checks": [{"label": "An item", "selector": "ul li", "kind": "text_equals", "value": "hidden pear"}],
}
SCRIPT = {
    "type": "code",
    "title": "Double",
    "prompt": "Write double().",
    "language": "javascript",
    "tests": [{"label": "Two", "expression": "double(1) === 2"}],
}
REFLECTION = {"type": "reflection", "title": "Why", "prompt": "Why from zero?"}
DIAGRAM = {
    "type": "diagram",
    "title": "Flow",
    "caption": "Round it goes.",
    "nodes": [{"id": "a", "label": "Test", "detail": "First"}, {"id": "b", "label": "Body"}],
    "edges": [{"from": "a", "to": "b"}],
}
CHART = {"type": "chart", "title": "Cost", "caption": "Steps.", "unit": "ms", "points": [{"label": "n", "value": 0}]}
PLOT = {
    "type": "plot",
    "title": "Root",
    "caption": "Half of it.",
    "functions": [{"label": "f", "expression": "sqrt(x)"}],
    "from": -1,
    "to": 1,
}
TYPED = {
    "type": "answer",
    "title": "Derive",
    "prompt": "Differentiate it.",
    "kind": "expression",
    "accepted": ["3x^2"],
    "explanation": "hidden explanation",
}
QUERY = {
    "type": "code",
    "title": "Sum",
    "prompt": "Add them.",
    "language": "sql",
    "setup": "create table t(a); insert into t values (1), (2);",
    "expectedRows": [[3, "3", 0.5, None]],
}
PLAN = {
    "summary": "Loops in four steps.",
    "outcomes": ["Write a loop"],
    "checkpoints": [{"stage": stage, "objective": "Do it", "evidence": "Done"} for stage in STAGES],
}
CARD = {"concept": "Ranges", "prompt": "Where does range start?", "referenceAnswer": "hidden reference"}


def succeeded(response):
    assert response.status_code == 200, response.text
    return response.json()


def refused(response):
    return response.status_code, response.json()["error"]["code"]


class Classroom:
    def __init__(self, tutor, learner, session):
        self.tutor, self.learner, self.session = tutor, learner, session
        self.id, self.notebook = session.get("sessionId"), session.get("notebook")
        self.key = session["url"].partition("#")[2]
        self.path = f"/api/sessions/{self.key}"

    @classmethod
    async def open(cls, tutor, learner=None, **fields):
        session = await tutor.call("tutor_start_session", **{"title": "Loops", "goal": "Write a loop", **fields})
        return cls(tutor, learner or tutor, session)

    @classmethod
    async def from_form(cls, product, **fields):
        form = {"title": "Loops", "goal": "Write a loop", **fields}
        return cls(product, product, succeeded(await product.http.post("/api/sessions", json=form)))

    async def call(self, tool, **arguments):
        return await self.tutor.call(f"tutor_{tool}", sessionId=self.id, **arguments)

    async def refusal(self, tool, **arguments):
        return await self.tutor.refusal(f"tutor_{tool}", sessionId=self.id, **arguments)

    async def add(self, block, **arguments):
        return (await self.call("add_block", block=block, **arguments))["block"]["id"]

    async def review(self, attempt, passed=True):
        return await self.call("review_attempt", attemptId=attempt["id"], passed=passed, feedback="Noted.")

    async def advance(self, attempt):
        return await self.call("advance_stage", attemptId=attempt["id"], reason="It shows.")

    async def view(self):
        return succeeded(await self.learner.http.get(self.path))

    async def post(self, route, **body):
        return await self.learner.http.post(f"{self.path}/{route}", json=body)

    async def attempt(self, block_id, **fields):
        return succeeded(await self.post("attempts", **{"blockId": block_id, "confidence": 2, **fields}))

    async def choose(self, block_id, option):
        quiz = next(block for block in (await self.view())["blocks"] if block["id"] == block_id)
        return await self.attempt(block_id, choice=quiz["options"].index(option))

    async def bodies(self):
        return [block["body"] for block in (await self.view())["blocks"] if block["type"] == "message"]

    @property
    def file(self):
        return self.tutor.settings.private_dir / "lessons" / f"{self.key}.json"
