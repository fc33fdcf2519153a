import ast
import re
from pathlib import Path
from string import Formatter

from bot.text.i18n import OPTIONS, Words, catalogue

ROOT = Path(__file__).parents[3]
ENGLISH, JAPANESE = catalogue("en"), catalogue("ja")
SOURCE = "\n".join(
    file.read_text(encoding="utf-8")
    for top in ("bot", "cogs")
    for file in (ROOT / top).rglob("*.py")
)


def placeholders(message):
    return {name for _, name, _, _ in Formatter().parse(message) if name}


def test_every_message_is_in_both_languages_with_the_same_values():
    def plural(messages):
        return {
            key
            for key in messages
            if key.removesuffix("_one") not in messages or not key.endswith("_one")
        }

    assert plural(ENGLISH) == plural(JAPANESE)
    for key in plural(ENGLISH):
        assert placeholders(ENGLISH[key]) == placeholders(JAPANESE[key]), key


def test_japanese_sentences_are_translated():
    sentences = (key for key in JAPANESE if len(re.sub(r"\{.*?\}", "", ENGLISH[key]).split()) > 9)
    assert [key for key in sentences if not re.search("[ぁ-ヿ一-鿿]", JAPANESE[key])] == []


def test_every_message_that_the_source_names_exists_and_gets_its_values():
    checked = 0
    for call in ast.walk(ast.parse(SOURCE)):
        if not (
            isinstance(call, ast.Call) and call.args and isinstance(call.args[0], ast.Constant)
        ):
            continue
        if ast.unparse(call.func).split(".")[-1] in ("words", "public", "say", "UserError"):
            given = {keyword.arg for keyword in call.keywords}
            needed = {name.split(".")[0] for name in placeholders(ENGLISH[call.args[0].value])}
            assert None in given or needed <= given | OPTIONS.keys(), ast.unparse(call)
            checked += 1
    assert checked > 300


def test_a_count_of_one_has_its_own_wording():
    assert [Words("en")("value.days", count=count) for count in (1, 2)] == ["1 day", "2 days"]
