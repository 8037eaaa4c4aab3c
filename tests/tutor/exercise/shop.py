"""A skeleton shaped like the real ones: French tests, two TODOs in one file, and secrets all around it."""

import json
import shlex
import sys

SECRET = "hush"
SOURCE = """\
export function formatPrice(amount: number): string {
  // TODO : à écrire
  throw new Error('TODO: implémenter formatPrice');
}

export const cartTotal = (lines: Line[]): number => {
  // TODO : à écrire
  throw new Error('TODO: implémenter cartTotal');
};
"""
TESTS = """\
describe('formatPrice', () => {
  it('gère l\\'arrondi (1.5)', () => {
    expect(formatPrice(1.5)).toBe('2 €');
  });
  it.each([1, 2])("accepte %i €", (amount) => {
    expect(formatPrice(amount)).toContain('})');
  });
});
"""
API = "# API\n\n## `POST /api/orders`\n\nPasse une commande.\n"
HIDDEN = (
    "../shop-solution/price.ts",
    "../private.md",
    ".env",
    ".git/config",
    ".tutor/config.json.bak",
    ".tutor/notes.md",
    "src-private/a.ts",
    "src/.env.local",
    "src/.git/HEAD",
    "src/Node_Modules/a.test.js",
    "src/dist/price.test.js",
    "src/price-SOLUTION.test.ts",
)


def hint(todo, level):
    return f"{SECRET} {level} : l'idée derrière {todo}"


def config_of(**changes):
    todos = [
        {
            "id": id,
            "title": title,
            "files": ["src/price.ts"],
            "test_files": ["src/price.test.ts"],
            "hints": {level: hint(id, level) for level in "123"},
            "solution": SECRET,
        }
        for id, title in (("price", "formatPrice, affichage"), ("total", "Le total (cartTotal)"))
    ]
    sandbox = {"allowed_paths": ["src", "README.md", "../API.md", ".tutor", "absent"], "denied_patterns": ["/dist/"]}
    command = {"test_command": "npm test --silent", "test_filter_flag": "--"}
    return {"$schema": "x", "exo": "shop", "stack": "react", **command, "todos": todos, "sandbox": sandbox, **changes}


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def build(folder, files=None, **changes):
    root = folder.resolve() / "dist" / "shop skeleton"
    own = {"README.md": "# Shop", "../API.md": API, "src/price.ts": SOURCE, "src/price.test.ts": TESTS}
    hidden = dict.fromkeys(HIDDEN, f"it('{SECRET}', () => {{}});")
    write(root, {".tutor/config.json": json.dumps(config_of(**changes)), **own, **hidden, **(files or {})})
    return root


def python(script):
    return shlex.join([sys.executable, "-c", script])


def log_of(root):
    return [json.loads(line) for line in (root / ".tutor/session.log.jsonl").read_text().splitlines()]
