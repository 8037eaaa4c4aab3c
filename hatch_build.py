"""Bundles the lesson panel's libraries into web/vendor/, for the wheel, an editable install and Vercel.

Without Node or the network the build carries on. The panel then has a textarea, and shows Markdown as it was written.
"""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

NPM_TIMEOUT_SECONDS = 120
# No retries: a missing network should not hold up an install.
INSTALL = ["install", "--no-save", "--ignore-scripts", "--no-audit", "--no-fund", "--fetch-retries=0"]


class BundleHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        problem = self._bundle()
        if problem:
            self.app.display_warning(
                f"CodeMirror was not bundled ({problem}), nor were the other libraries of the lesson panel. "
                "Lessons will have a plain text editor, and no formatting or typeset formulas. "
                "To add them, install Node.js and install this package again."
            )

    def _bundle(self) -> str | None:
        """Runs npm, and says what went wrong if anything did."""
        npm = shutil.which("npm")
        if npm is None:
            return "npm is not on PATH"
        # Only the browser tests need the dev dependencies, but omitting them would uninstall a developer's.
        omit = [] if Path(self.root, "node_modules").exists() else ["--omit=dev"]
        for arguments in ([*INSTALL, *omit], ["run", "build"]):
            try:
                subprocess.run([npm, *arguments], cwd=self.root, check=True, timeout=NPM_TIMEOUT_SECONDS)
            except (OSError, subprocess.SubprocessError):
                return f"`npm {arguments[0]}` failed"
        return None
