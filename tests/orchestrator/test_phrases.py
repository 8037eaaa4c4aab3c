import re

import pytest

from orchestrator.phrases import load_phrases


@pytest.mark.parametrize("package", ["orchestrator", "orchestrator.booking"])
def test_both_languages_have_the_same_phrases_with_the_same_blanks(package):
    phrases = load_phrases(package)
    english, portuguese = (
        {name: set(re.findall(r"\{(\w+)", phrase)) for name, phrase in phrases[language].items()}
        for language in ("en", "pt")
    )
    assert english == portuguese
