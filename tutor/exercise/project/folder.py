"""Opens one exercise's folder."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from tutor.exercise.errors import ExerciseError
from tutor.exercise.project.config import CONFIG_FILE, Config, load_config
from tutor.exercise.project.sandbox import Sandbox
from tutor.exercise.project.skeleton import Skeleton, build_skeleton

SAMPLE = Path(__file__).resolve().parents[1] / "sample"

Origin = Literal["chosen", "found", "sample"]
"""A config that was merely found in the working folder may have come with any repository, so it is not trusted."""


@dataclass(frozen=True)
class Project:
    """An exercise. Its config is read when first needed, so that a caller can be turned away before that."""

    root: Path
    origin: Origin

    @cached_property
    def config(self) -> Config:
        return load_config(self.own_file(CONFIG_FILE))

    @cached_property
    def sandbox(self) -> Sandbox:
        return Sandbox(self.root, self.config, confined=self.origin == "found")

    @cached_property
    def skeleton(self) -> Skeleton:
        return build_skeleton(self)

    def own_file(self, name: str) -> Path:
        """Returns the path of the config or the log. A link may not lead out of a folder that nobody chose."""
        file = self.root / name
        if self.origin == "found" and not Path(os.path.realpath(file)).is_relative_to(self.root):
            raise ExerciseError(
                "forbidden", f"{name} is a link out of {self.root}. If you trust that folder, pass it to --project."
            )
        return file
