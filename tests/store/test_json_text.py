import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from store.errors import StoreError
from store.json_text import decode, format_json, parse_json

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=10,
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_any_usual_encoding_reads_like_the_clean_file(encoding):
    text = '[\r\n  "Conceição – €"\r\n]\r\n'
    assert decode(text.encode(encoding)) == text
    assert parse_json(text.encode(encoding), "a.json") == ["Conceição – €"]
    assert parse_json("".encode(encoding), "a.json") is parse_json(" \r\n".encode(encoding), "a.json") is None


@pytest.mark.parametrize(
    ("content", "flaw"),
    [
        (b'[\n{"a": 1}\n{"a": 2}]', "line 3, column 1"),
        (b'[\r{"a": 1}\r{"a": 2}]', "line 3, column 1"),
        (b'[{"a": {"a": "\\"a\\":"}, "b": 1},\n{"a": 1,\n "\\u0061": 2}]', 'line 3: the key "\\u0061" appears twice'),
        (b'["NaN",\nNaN]', "line 2: NaN"),
        (b"[1,\n-Infinity]", "line 2: -Infinity"),
        (b"[1,\n1e999]", "line 2: 1e999"),
        (b"[1,\n" + b"9" * 5000 + b"]", "line 2: 999"),
        ('["Sé"]'.encode("utf-16")[:-3], "line 1, column 6"),
        (b"[" * 300 + b"]" * 300, "its top: it is nested too deeply"),
        (b"[" * 100_000, "its top: it is nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_kept_as_it_is_names_its_file_and_line(content, flaw):
    with pytest.raises(StoreError) as raised:
        parse_json(content, "a.json")
    assert raised.value.code == "damaged" and f"a.json is not valid JSON at {flaw}" in str(raised.value)


@pytest.mark.parametrize("words", ["café pão", "ñ ñ", "É", "“x” – €"])
def test_short_texts_and_a_file_edited_in_two_encodings_keep_their_accents(words):
    content = f'["{words}",\n'.encode() + f'"{words}"]'.encode("cp1252")
    assert parse_json(content, "a.json") == [words, words]
    assert decode(words.encode()) == decode(words.encode("cp1252")) == words


async def test_long_numbers_survive_a_change(instances, tmp_path):
    file = tmp_path / "numbers.json"
    numbers = ["-23.55052000000000012345", "123456789012345678901234567890", "1e-999", "0.1"]
    file.write_text(f"[{','.join(numbers)}]")
    documents = instances.public(GTA7_RESIDENTS_FILE=str(file))
    await documents.change("residents", lambda items: ([*items, 7], None), message="Add")
    assert file.read_text().replace(",", "").split() == ["[", *numbers, "7", "]"]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(values)
def test_what_is_written_is_standard_json_and_reads_back(value):
    assert format_json(value).decode() == json.dumps(value, indent=2, ensure_ascii=False) + "\n"
    assert parse_json(format_json(value), "a.json") == value
