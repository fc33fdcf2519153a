"""What the manual and the source's comments point at exists, and a class name means one thing."""

import ast
import io
import re
import tokenize
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = ("bot", "cogs", "ratings")
FOLDERS = (*PACKAGES, "tests", "docs", ".ci")
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SOURCES = sorted(path for package in PACKAGES for path in (ROOT / package).rglob("*.py"))

FENCED = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)
LINK = re.compile(r"\]\(([^)\s]+)\)")
HEADING = re.compile(r"^#+ (.+)", re.MULTILINE)
PATH_LIKE = re.compile(r"(?<![\w./<>-])[\w./-]+", re.ASCII)
SOURCE_SUFFIXES = (".py", ".sql", ".toml")
# Folders that the program writes, and a library whose name reads like a module's.
NOT_OURS = {"backups/", "ladder-N/", "seasons/", "weeks/", "discord.py"}


def read(path):
    return path.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def tree():
    """Every file and folder, each with a slash at both ends."""
    paths = list(ROOT.iterdir())
    for folder in FOLDERS:
        paths += (ROOT / folder).rglob("*")
    # A renamed package leaves its old folder behind, holding only compiled files.
    files = [path for path in paths if path.is_file() and "__pycache__" not in path.parts]
    relative = [path.relative_to(ROOT) for path in files]
    return {f"/{part.as_posix()}/" for path in relative for part in (path, *path.parents)}


def named_paths(text):
    for found in PATH_LIKE.findall(text):
        word = found.rstrip(".")
        if word in NOT_OURS or word in SOURCE_SUFFIXES or word.startswith(("/", "..")):
            continue
        from_root = "/" in word and word.split("/")[0] in FOLDERS
        quoted_folder = word.endswith("/") and f"`{word}`" in text
        if from_root or quoted_folder or word.endswith(SOURCE_SUFFIXES):
            yield word


def stale_paths(text, tree):
    """List the paths in `text` that lead nowhere. A path may leave out its first folders."""
    return [
        path
        for path in named_paths(text)
        if not any(known.endswith(f"/{path.rstrip('/')}/") for known in tree)
    ]


def comments_and_docstrings(source):
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    found = [token.string for token in tokens if token.type == tokenize.COMMENT]
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            found.append(ast.get_docstring(node) or "")
    return "\n".join(found)


def anchors(page):
    """List a page's headings as GitHub spells them in a link."""
    headings = HEADING.findall(FENCED.sub("", read(page)))
    return [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]


def broken_links(page):
    broken = []
    for link in LINK.findall(FENCED.sub("", read(page))):
        if "://" in link:
            continue
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    return broken


def test_a_stale_path_is_noticed(tree):
    text = "See bot/gone, `players/gone.py` and `gone/`, not bot/errors.py, `sqlite/` or and/or."
    assert stale_paths(text, tree) == ["bot/gone", "players/gone.py", "gone/"]


def test_a_broken_link_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A user's guide\n[a](#a-users-guide) [b](page.md#gone) [c](gone.md)")
    assert broken_links(page) == ["page.md#gone", "gone.md"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_a_page_names_real_paths_and_headings(page, tree):
    assert stale_paths(LINK.sub("]", read(page)), tree) == []
    assert broken_links(page) == []


def test_comments_and_docstrings_name_real_paths(tree):
    stale = [
        f"{source.relative_to(ROOT)}: {path}"
        for source in SOURCES
        for path in stale_paths(comments_and_docstrings(read(source)), tree)
    ]
    assert stale == []


def test_no_public_class_name_is_defined_twice():
    places = defaultdict(list)
    for source in SOURCES:
        for node in ast.parse(read(source)).body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                places[node.name].append(str(source.relative_to(ROOT)))
    assert {name: found for name, found in places.items() if len(found) > 1} == {}
