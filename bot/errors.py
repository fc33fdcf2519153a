"""The exceptions that a user can understand and answer."""

from bot.notes import Note
from ratings.score import ScoreError


class UserError(Exception):
    """An expected failure, which is explained to the user.

    `key` names a message in bot/text/locales, and `values` fill it in.
    """

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(key)
        self.key = key
        self.values = values

    @property
    def note(self) -> Note:
        return Note(self.key, **self.values)

    @property
    def ended_work(self) -> bool:
        """Tell whether this error means that a worker was stopped partway through a job."""
        return self.key.startswith("work.")

    @classmethod
    def from_score(cls, error: ScoreError) -> "UserError":
        return cls(f"score.{error.problem}", **error.values)


class ConfirmationNeeded(Exception):
    """Raised to hold a change back until the user has read `notes` and confirmed it."""

    def __init__(self, *notes: Note) -> None:
        super().__init__(*notes)
        self.notes = notes
