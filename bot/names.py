"""How players are named in what people type."""

import re
import unicodedata


def name_key(name: str) -> str:
    """The form in which names are compared: NFKC, case folded, spaces collapsed."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def mentioned_id(text: str) -> int | None:
    """The account in a Discord mention such as `<@123>`."""
    found = re.fullmatch(r"<@!?([0-9]{1,19})>", text.strip())
    return int(found[1]) if found and int(found[1]) < 2**63 else None
