import unicodedata


def name_key(name: str) -> str:
    """The form in which names are compared: NFKC, case folded, spaces collapsed."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
