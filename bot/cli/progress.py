"""A progress bar for long work."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


def tracked(label: str, steps: Sequence[T]) -> Iterable[T]:
    """Yield each of `steps`, with a progress bar on stderr."""
    from rich.console import Console
    from rich.progress import track

    return track(steps, label, console=Console(stderr=True)) if steps else steps
