import json
import re
import subprocess
from collections import Counter
from pathlib import Path
from string import Formatter

import deno
import pytest
from babel import Locale

from chalknet import messages
from chalknet.messages import LANGUAGES, own_messages, say

ROOT = Path(__file__).parent.parent
# The languages that are kept whole. Any other may leave messages to English.
WHOLE = ("en", "ru")


def sources(*patterns):
    return "".join(
        path.read_text("utf-8")
        for pattern in patterns
        for path in ROOT.glob(pattern)
        if "node_modules" not in path.parts
    )


def placeholders(text):
    return [(name, forms) for _, name, forms, _ in Formatter().parse(text) if name]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_translation_has_the_keys_and_placeholders_of_the_english(language):
    english, own = own_messages("en"), own_messages(language)
    assert own.keys() == english.keys() if language in WHOLE else own.keys() <= english.keys()
    for key, text in own.items():
        assert text, key
        assert dict(placeholders(text)).keys() == dict(placeholders(english[key])).keys(), key


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_count_has_every_form_that_its_language_needs(language):
    categories = messages.plural_categories(language)
    needed = 1 + max(categories.index(Locale.parse(language, sep="-").plural_form(count)) for count in range(200))
    for key, text in own_messages(language).items():
        for _, forms in placeholders(text):
            assert not forms or needed <= len(forms.split("|")) <= len(categories), key


@pytest.mark.parametrize(
    ("language", "count", "said"),
    [
        ("en", 1, "1 input"),
        ("en", 0, "0 inputs"),
        ("en", 21, "21 inputs"),
        ("en", 10_000, "10,000 inputs"),
        ("ru", 1, "1 вход"),
        ("ru", 2, "2 входа"),
        ("ru", 11, "11 входов"),
        ("ru", 21, "21 вход"),
        ("ru", 10_000, "10\xa0000 входов"),
    ],
)
def test_a_noun_agrees_with_its_count(language, count, said):
    assert f" {said}, " in say(language, "error.inputs_mismatch", network=count, data=3)


def test_python_and_the_page_fill_in_every_message_alike():
    values = [0, 1, 2, 5, 11, 21, 104, 1000, 1234567, 123456789012, -3, 1e6, 1.5, 0.1 + 0.2, 1e-5, 2.5e-9, 1e30]
    values += ["$& #", "руб."]
    cases = [
        (language, key, text, {name: value for name, _ in placeholders(text)})
        for language in WHOLE
        for key, text in own_messages(language).items()
        for value in values
        if placeholders(text)
    ]
    script = f"""
        import {{ fill }} from "{(ROOT / "static/page/wording.ts").as_uri()}";
        const cases = await new Response(Deno.stdin.readable).json();
        console.log(JSON.stringify(cases.map(([language, _, text, values]) => fill(text, values, language))));
    """
    command = [deno.find_deno_bin(), "eval", script]
    printed = subprocess.run(command, input=json.dumps(cases), capture_output=True, encoding="utf-8", check=True)
    assert json.loads(printed.stdout) == [say(language, key, **given) for language, key, _, given in cases]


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


@pytest.mark.parametrize("language", WHOLE)
def test_the_words_of_activations_losses_and_optimisers_are_all_in_one_file(language):
    in_file = dict(messages.entries(language, "names.toml"))
    names = {key.split(".")[1] for key in in_file if key.startswith(("activation.", "loss.", "optimizer."))}
    names -= {"step", "sign"}  # these are everyday words too
    named_after_one = re.compile(rf"(activation|loss|optimizer|beat|practice)\.(.*[._])?({'|'.join(names)})(_\w+)?")
    assert [key for key in own_messages(language) if named_after_one.fullmatch(key) and key not in in_file] == []


def test_a_built_in_lesson_leaves_its_words_to_the_catalogues():
    for file in ROOT.glob("app/chalknet/teach/lessons/gallery/*.json"):
        assert not json.loads(file.read_bytes()).keys() & {"title", "summary", "credit", "notes"}, file.name


def test_a_name_that_ends_in_a_point_ends_its_sentence_once():
    key = next(key for key, text in own_messages("ru").items() if text == "Цель: {target}.")
    assert say("ru", key, target="Цена, руб.") == "Цель: Цена, руб."
