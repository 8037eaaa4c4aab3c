"""TODOs, tests and endpoints are found in the forms that real exercises give them."""

import pytest

from tests.tutor.exercise.shop import SOURCE
from tutor.exercise.errors import ExerciseError
from tutor.exercise.source.endpoints import about_endpoint

PYTHON = """\
class Cart:
    def total(self):
        # TODO
        raise NotImplementedError

    # TODO: empty it
    def clear(self):
        raise NotImplementedError
"""
JAVA = """\
class Cart {
  int total() { return subtotal(); }
  int subtotal() {
    throw new UnsupportedOperationException("TODO: implémenter subtotal");
  }
}
"""
TSX = """\
export function Cart({ lines }: Props) {
  const status = 'TODO';
  return <div>
    {/* TODO : le message du panier vide */}
    <hr />
    {/* TODO : la liste des articles */}
  </div>;
}
"""
HTML = "<h1>Panier</h1>\n<!-- TODO : afficher le total -->\n<ul>\n<!-- TODO : afficher les articles -->\n</ul>\n"
GO = "func Total() int {\n\t// TODO\n}\n\nfunc Clear() {\n\t// TODO\n}\n"
HOOK = """\
export function useCart() {
  const add = useCallback(() => {
    // TODO
  }, []);
  const remove = (id) => {
    // TODO
  };
}
"""
VUE = "<template>\n  <!-- TODO -->\n</template>\n<script setup>\nfunction vider() {\n  // TODO\n}\n</script>\n"
SOLVED = "export function formatPrice() {\n  return '';\n}\n" + SOURCE[SOURCE.index("\nexport const") :]


@pytest.mark.parametrize(
    ("file", "source", "lines"),
    [
        ("a.ts", SOURCE, {"Le total (cartTotal), avec formatPrice": 7, "formatPrice": 2}),
        ("a.ts", SOLVED, {"formatPrice": 1, "cartTotal": 6}),
        ("a.py", PYTHON, {"Cart.clear": 6, "Cart.total": 3}),
        ("A.java", JAVA, {"total()": 2, "subtotal()": 4}),
        ("a.tsx", TSX, {"Cart : liste des articles": 6, "Cart : panier vide": 4}),
        ("a.html", HTML, {"Les articles": 4, "Le total": 2}),
        ("a.go", GO, {"Clear": 6, "Total": 2}),
        ("a.ts", HOOK, {"useCart : remove": 6, "useCart : add": 3}),
        ("a.vue", VUE, {"vider()": 6, "Le titre": 2}),
        ("a.html", "<p>fini</p>", {"Le total": None}),
    ],
)
async def test_each_todo_gets_its_own_marker(shop, file, source, lines):
    todos = [{"id": f"t{number}", "title": title, "files": [f"src/{file}"]} for number, title in enumerate(lines)]
    listed = await shop({f"src/{file}": source}, todos=todos).call("list_todos")
    assert {todo["summary"]: todo["line"] for todo in listed["todos"]} == lines


FILES = {
    "src/Cart.test.tsx": """\
// it('en commentaire', () => {});
describe(Cart, () => {
  test.skip(`affiche l’œuvre`, async () => {
    render(<Cart label="it's" />);
  }, 500);
  it("gère l'arrondi (1.5)", () => {});
  it('GET /api/items.json', () => {});
  it('coûte ' + price + ' euros', () => {
    test.step('une étape', () => {});
  });
});
""",
    "src/tests/test_cart.py": '''\
class CartTests(TestCase):
    @skip("later")
    def test_panier_vide(self):
        """Le total est nul."""
        assert total([]) == 0

    def helper(self): ...
''',
    "src/tests/conftest.py": "PANIER_VIDE = []\n",
    "src/CartTest.java": """\
class CartTest {
  @Test
  @DisplayName("Refuse une quantité négative")
  void rejectsNegative() {
    assertThrows(E.class, () -> { add("}"); });
  }
  void other() {}
  @Nested @DisplayName("Sans stock") class Empty {
    @ParameterizedTest(name = "en vend {0}") void sells(int n) {}
  }
}
""",
    "src/cart_test.go": "func TestRemise(t *testing.T) {\n\tcheck(1)\n\n\tcheck(2)\n}\n\nfunc TestOther() {}\n",
}


@pytest.mark.parametrize(
    ("name", "line", "first", "last"),
    [
        ("L'OEUVRE", 3, "test.skip(`", "}, 500);"),
        ("src/price.test.ts > formatPrice > accepte 2 €", 5, "it.each([1, 2])", "});"),
        ("GET /api/items.json", 7, "it('GET", "});"),
        ("panier vide", 3, "@skip", "== 0"),
        ("total est nul", 3, "@skip", "== 0"),
        ("src/tests/test_cart.py::CartTests::test_panier_vide[a-1]", 3, "@skip", "== 0"),
        ("tests.test_cart.CartTests.test_panier_vide", 3, "@skip", "== 0"),
        ("quantite negative", 2, "@Test", '"}"); });\n}'),
        ("CartTest.rejectsNegative", 2, "@Test", "}"),
        ("Cart > coûte 12 euros", 8, "it('coûte", "});\n});"),
        ("sans stock", 9, "@Param", "{}"),
        ("en vend 3", 9, "@Param", "{}"),
        ("CartTest$Empty.sells", 9, "@Param", "{}"),
        ("remise", 1, "func TestRemise", "check(2)\n}"),
    ],
)
async def test_a_test_is_found_whole_however_its_name_is_typed(shop, name, line, first, last):
    [match] = (await shop(FILES).call("explain_test", name=name))["matches"]
    assert match["line"] == line
    assert match["excerpt"].startswith(first)
    assert match["excerpt"].endswith(last)


@pytest.mark.parametrize(
    ("name", "places"),
    [
        ("gere l'arrondi", [("src/price.test.ts", 2), ("src/Cart.test.tsx", 6)]),
        *[
            (name, [("src/price.test.ts", 2), ("src/price.test.ts", 5)])
            for name in ("price", "formatPrice", "price.test.ts", ".\\src\\price.test.ts")
        ],
        ("en commentaire", []),
        ("une étape", []),
    ],
)
async def test_a_name_a_group_a_todo_or_a_file_gives_all_its_tests(shop, name, places):
    matches = (await shop(FILES).call("explain_test", name=name))["matches"]
    assert [(match["file"], match["line"]) for match in matches] == places


CONTRACT = """\
# API

| Route | Rôle |
|---|---|
| `GET /api/items` | row-list |
| `GET /api/items/{id}` | row-one |
| DELETE | `/api/items/:id` row-delete |
| `GET /api/items-archive` | row-archive, comme /api/items |

## GET /api/items

section-list

```sh
# not a heading
```

### Erreurs

section-errors

### GET /api/items/{id}/price

section-price

## Commandes

- `POST /api/orders` entry-order
- `GET /api/orders/<int:pk>/` entry-track

## Authentification

prose-auth, voir /api/login.

Lire le stock
-------------

`GET /api/stock` section-stock

### Réponse

section-empty
"""


@pytest.mark.parametrize(
    ("endpoint", "parts"),
    [
        ("/api/items", "row-list section-list section-errors"),
        ("https://shop.example/api/items/?page=2", "row-list section-list section-errors"),
        ("/api/items/{sku}", "row-one row-delete"),
        ("get /api/items/42", "row-one"),
        ("GET /v2/api/items/42", "row-one"),
        ("/api/stock", "section-stock section-empty"),
        ("/items/{id}/price", "section-price"),
        ("POST /api/orders", "entry-order"),
        ("/api/orders/7", "entry-track"),
        ("orders", "entry-order entry-track"),
        ("/api/login", "prose-auth"),
        ("AUTHENTIFICATION", "prose-auth"),
    ],
)
def test_an_endpoint_gives_its_own_rows_and_sections_only(endpoint, parts):
    text = about_endpoint(CONTRACT, endpoint)
    words = [word.strip(",") for word in text.split() if word.startswith(("row-", "section-", "entry-", "prose-"))]
    assert words == parts.split()
    assert ("| Route | Rôle |\n|---|---|\n|" in text) == ("row-" in parts)


def test_an_unknown_endpoint_lists_the_known_ones():
    with pytest.raises(ExerciseError, match="/api/items-archive"):
        about_endpoint(CONTRACT, "/api/users")
