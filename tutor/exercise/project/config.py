"""Loads `.tutor/config.json`, which the recruiter writes. Unknown keys are ignored, and so are never served."""

import difflib
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError, field_validator
from pydantic_core import ErrorDetails

from store.errors import StoreError
from store.json_text import parse_json
from tutor.exercise.errors import ExerciseError

TUTOR_FOLDER = ".tutor"
CONFIG_FILE = f"{TUTOR_FOLDER}/config.json"
LOG_FILE = f"{TUTOR_FOLDER}/session.log.jsonl"
HIDDEN_FOLDER = f"{TUTOR_FOLDER}/hidden"

Text = Annotated[str, StringConstraints(min_length=1)]

_MAX_PROBLEMS = 8
_FIXES = {
    "missing": "is missing: add it",
    "string_type": "must be text in double quotes",
    "string_too_short": "is empty: fill it in",
    "too_short": "is empty: add at least one",
    "bool_parsing": "must be true or false",
    "list_type": "must be a list in [ ]",
    "model_type": "must be an object in { }",
}


class _ConfigModel(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Hints(_ConfigModel):
    """Three levels of help, which only get_hint gives."""

    direction: Text | None = Field(None, alias="1", description="Where to look.")
    approach: Text | None = Field(None, alias="2", description="How to go about it.")
    pseudo_code: Text | None = Field(None, alias="3", description="The steps, in words.")

    def by_level(self) -> dict[int, str]:
        texts = (self.direction, self.approach, self.pseudo_code)
        return {level: text for level, text in enumerate(texts, 1) if text}


class Todo(_ConfigModel):
    """One thing for the candidate to write."""

    id: Annotated[Text, StringConstraints(strip_whitespace=True)] = Field(
        description="Unique; get_hint and run_tests take it."
    )
    title: Text = Field(description="Put the function's name in it: that is how its marker is found.")
    summary: str | None = Field(None, description="What list_todos says of it. By default, the title.")
    files: list[Text] = Field(description="Where it is written, from the project's folder.")
    test_files: list[Text] = Field([], description="The tests that cover it.")
    tests: list[Text] = Field(
        [],
        description="Parts of the names of its tests. "
        "By default, the tests in test_files that name its function, or else all of them.",
    )
    hints: Hints | None = Field(None, description="Absent from the candidate's copy.")


class SandboxRules(_ConfigModel):
    """Which files the tools may read."""

    allowed_paths: list[Text] | None = Field(
        None,
        description="Files and folders, from the project's folder. "
        "By default, the README and the files that this config names.",
    )
    denied_patterns: list[str] = Field(
        [],
        description="Parts of a path, in any case, that are refused. node_modules and /.git/ always are. "
        "So is a path with the word solution, unless this config names it.",
    )


class Config(_ConfigModel):
    """An interview exercise, saved as .tutor/config.json in the project's folder."""

    exo: Text = Field(description="The exercise's name.")
    stack: str = Field("", description="The technology, such as react, for the log and the report.")
    language: str | None = Field(None, description="The language that the tutor speaks. By default, the candidate's.")
    test_command: Text = Field(description="Runs every test, from the project's folder.")
    test_filter_flag: str | None = Field(
        None, description="What goes before a filter. Needed only when the command does not name its runner."
    )
    test_report: Text | None = Field(
        None, description="A JUnit XML file that test_command writes. It is read in place of the console. * is allowed."
    )
    test_timeout_seconds: float = Field(120, gt=0, le=3600, description="How long one run may take.")
    api_contract_path: Text = Field("../API.md", description="The document that get_api_contract reads.")
    hints_in_order: bool = Field(False, description="Refuses a hint until the level before it was given.")
    todos: list[Todo] = Field(min_length=1, description="In the order that the candidate should see.")
    sandbox: SandboxRules = Field(default_factory=SandboxRules)

    @field_validator("todos")
    @classmethod
    def _ids_are_unique(cls, todos: list[Todo]) -> list[Todo]:
        for id, count in Counter(todo.id for todo in todos).items():
            if count > 1:
                raise ValueError(f"has the id {id!r} twice: rename one")
        return todos

    @field_validator("test_report")
    @classmethod
    def _report_is_inside_the_project(cls, path: str | None) -> str | None:
        if path is None:
            return None
        path = path.strip().replace("\\", "/")
        if path.startswith("/") or ":" in path or ".." in path.split("/") or not path.lower().endswith(".xml"):
            raise ValueError("must be an .xml file inside the project's folder")
        return path

    @property
    def hint_texts(self) -> list[str]:
        return [text for todo in self.todos if todo.hints for text in todo.hints.by_level().values()]

    @property
    def source_files(self) -> list[str]:
        """Returns the files in which the TODOs are written."""
        return list(dict.fromkeys(file for todo in self.todos for file in todo.files))

    @property
    def todo_files(self) -> list[str]:
        """Returns the source files and test files that the TODOs list."""
        return [file for todo in self.todos for file in (*todo.files, *todo.test_files)]

    @property
    def named_files(self) -> list[str]:
        """Returns the files without which the exercise makes no sense."""
        return ["README.md", self.api_contract_path, *self.todo_files]

    def todo(self, id: str) -> Todo:
        for todo in self.todos:
            if todo.id == id.strip():
                return todo
        known = ", ".join(todo.id for todo in self.todos)
        raise ExerciseError("not_found", f"There is no TODO {id[:80]!r}. Use one of: {known}.")

    def without_hints(self) -> str:
        """Returns the JSON that a candidate may read. It also lacks `tests`, which may name hidden tests."""
        public = self.model_dump(exclude={"todos": {"__all__": {"hints", "tests"}}}, exclude_unset=True)
        return json.dumps(public, indent=2, ensure_ascii=False) + "\n"


def load_config(file: Path) -> Config:
    """Reads a config, or raises an error that names the file, the key and the fix."""
    content = read_config_json(file)
    try:
        return Config.model_validate(content)
    except ValidationError as invalid:
        problems = "; ".join(map(_describe_problem, invalid.errors()[:_MAX_PROBLEMS]))
        sentences = [f"In {file}, {problems}.", *describe_unknown_keys(content, only_misspelt=True)]
        raise ExerciseError("not_configured", " ".join([*sentences, "config.schema.json lists every key."])) from None


def read_config_json(file: Path) -> Any:
    try:
        return parse_json(file.read_bytes(), str(file))
    except (FileNotFoundError, NotADirectoryError):
        raise ExerciseError(
            "not_configured",
            f"{file} does not exist. Create it with the keys exo, test_command and todos, or point --project "
            f"(or TUTOR_PROJECT_ROOT) at the folder that holds {TUTOR_FOLDER}.",
        ) from None
    except OSError as error:
        raise ExerciseError("not_configured", f"{file} cannot be read ({error.strerror}). Make it readable.") from None
    except StoreError as error:
        raise ExerciseError("not_configured", str(error)) from None


def describe_unknown_keys(content: Any, *, only_misspelt: bool = False) -> Iterator[str]:
    """Yields a sentence for each key that is ignored, with the nearest real key if there is one."""
    for place, given, model in _objects_in(content):
        known = [field.alias or name for name, field in model.model_fields.items()]
        for key in given:
            if key in known or key.startswith("$"):
                continue
            nearest = difflib.get_close_matches(key.lower(), known, n=1)
            if nearest:
                yield f"{place}{key[:60]} is not a key. Did you mean {nearest[0]}?"
            elif not only_misspelt:
                yield f"{place}{key[:60]} is not a key, and is ignored. The keys are: {', '.join(known)}."


def config_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **Config.model_json_schema()}


def _objects_in(content: Any) -> list[tuple[str, dict[str, Any], type[BaseModel]]]:
    """Returns each object of a config that may be invalid, with its place and the model that it should follow."""
    if not isinstance(content, dict):
        return []
    found: list[tuple[str, Any, type[BaseModel]]] = [("", content, Config)]
    found.append(("sandbox.", content.get("sandbox"), SandboxRules))
    todos = content.get("todos")
    for index, todo in enumerate(todos if isinstance(todos, list) else []):
        if isinstance(todo, dict):
            found += [(f"todos[{index}].", todo, Todo), (f"todos[{index}].hints.", todo.get("hints"), Hints)]
    return [(place, given, model) for place, given, model in found if isinstance(given, dict)]


def _describe_problem(problem: ErrorDetails) -> str:
    """Names the key and the fix. It never quotes the value, which may be a hint."""
    key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in problem["loc"]).lstrip(".")
    fix = _FIXES.get(problem["type"]) or problem["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return f"{key or 'the content'} {fix}"
