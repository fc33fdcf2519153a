"""Cutting a long list into pages."""

from dataclasses import dataclass

PAGE_SIZE = 10


@dataclass(frozen=True, slots=True)
class Page:
    """One page of a long list, numbered from 0."""

    number: int
    total_rows: int
    size: int = PAGE_SIZE

    @classmethod
    def nearest(cls, number: int, total_rows: int, size: int = PAGE_SIZE) -> "Page":
        """Make the existing page nearest to `number`.

        A list may have shrunk since a button asked for one of its pages.
        """
        return cls(max(0, min(number, (total_rows - 1) // size)), total_rows, size)

    @property
    def offset(self) -> int:
        """Count the rows before this page."""
        return self.number * self.size

    @property
    def count(self) -> int:
        """Count the pages. An empty list has one."""
        return max(1, -(-self.total_rows // self.size))
