import re
from collections import Counter
from pathlib import Path
from string import Formatter

from chalknet import messages

ROOT = Path(__file__).parent.parent


def sources(*patterns):
    return "".join(
        path.read_text("utf-8")
        for pattern in patterns
        for path in ROOT.glob(pattern)
        if "node_modules" not in path.parts
    )


def test_every_message_has_both_languages_with_the_same_placeholders():
    english, russian = map(messages.catalogue, messages.LANGUAGES)
    assert english.keys() == russian.keys()
    for key in english:
        assert english[key], key
        assert russian[key], key
        ours, theirs = ({name for _, name, _, _ in Formatter().parse(each[key]) if name} for each in (english, russian))
        assert ours == theirs, key


def test_no_key_is_defined_twice():
    for language in messages.LANGUAGES:
        assert [key for key, count in Counter(key for key, _ in messages.entries(language)).items() if count > 1] == []


def test_russian_messages_use_the_decimal_comma():
    assert [key for key, text in messages.catalogue("ru").items() if re.search(r"\b0\.\d", text)] == []


def test_every_key_that_the_code_names_exists():
    named = re.findall(r'\b(?:t|say|withProgress)\("([\w.]+)"', sources("static/*/**/*.ts*"))
    causes = re.findall(
        r'\b(?:Refusal|TooLarge|NotFound|Forbidden|NoKey|TooOften|Unavailable|CannotStore)\(\s*f?"[^"]*",\s*"(\w+)"',
        sources("app/**/*.py"),
    )
    causes += re.findall(r'\brefusal\("(\w+)"', sources("static/*/**/*.ts*"))
    assert len(named) > 100
    assert {*named, *(f"error.{cause}" for cause in causes)} - messages.catalogue("en").keys() == set()
