"""The one exception for failures that a user can understand and mend."""

from ratings.score import ScoreError


class UserError(Exception):
    """`key` names a message in bot/locales, and `values` fill it in."""

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(key)
        self.key = key
        self.values = values

    @classmethod
    def from_score(cls, error: ScoreError) -> "UserError":
        return cls(f"score.{error.problem}", **error.values)
