"""Recognising a reply by its message key, so that rewording a message breaks no test."""

import re
from string import Formatter

from bot.text.i18n import catalogue

# A member, role, channel or time, which a client shows without Discord's brackets.
_MENTION = re.compile(r"<(?:@&?|#|t:)(\{\w+\})(?::\w)?>")


def says(key, shown, language="en", **values):
    """Tell whether `shown` holds the message `key`, in its singular or plural form.

    A placeholder matches any text, unless `values` gives it. Bold and code marks are ignored.
    """
    messages = catalogue(language)
    forms = [messages[key], messages.get(f"{key}_one", messages[key])]
    assert set(values) <= {name for form in forms for _, name, _, _ in Formatter().parse(form)}
    return any(re.search(_pattern(form, values), _plain(shown), re.DOTALL) for form in forms)


def _pattern(message, values):
    parts = []
    for text, name, spec, _ in Formatter().parse(_MENTION.sub(r"\1", message).strip()):
        parts.append(re.escape(_plain(text)))
        if name in values:
            parts.append(re.escape(format(values[name], spec)))
        elif name:
            parts.append(".*?")
    return "".join(parts).removeprefix(".*?")


def _plain(text):
    """Drop Markdown's marks, and the bar that the demo draws beside an embed."""
    return re.sub(r"\*\*|`|^│ ?", "", text, flags=re.MULTILINE)
