import re
import tomllib
from importlib.resources import files


def test_both_languages_have_the_same_phrases_with_the_same_blanks():
    phrases = tomllib.loads(files("orchestrator.booking").joinpath("phrases.toml").read_text(encoding="utf-8"))
    english, portuguese = (
        {name: set(re.findall(r"\{(\w+)", phrase)) for name, phrase in phrases[language].items()}
        for language in ("en", "pt")
    )
    assert english == portuguese
