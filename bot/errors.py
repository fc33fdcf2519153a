"""The exceptions that a user can understand and answer."""

from bot.notes import Note
from ratings.score import ScoreError


class UserError(Exception):
    """`key` names a message in bot/locales, and `values` fill it in."""

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(key)
        self.key = key
        self.values = values

    @property
    def note(self) -> Note:
        return Note(self.key, **self.values)

    @property
    def ended_work(self) -> bool:
        """Tell whether this says why a worker's job was ended."""
        return self.key.startswith("work.")

    @classmethod
    def from_score(cls, error: ScoreError) -> "UserError":
        return cls(f"score.{error.problem}", **error.values)


class ConfirmationNeeded(Exception):
    """A change is held back until its maker has read `notes` and agreed to go ahead."""

    def __init__(self, *notes: Note) -> None:
        super().__init__(*notes)
        self.notes = notes
