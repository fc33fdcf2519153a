"""The operator's settings, from the environment or a `.env` file."""

from pathlib import Path

from pydantic import Field, HttpUrl, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from bot.errors import UserError


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        hide_input_in_errors=True,
    )

    discord_token: SecretStr | None = None
    puyorank_database: Path = Path("puyorank.db")
    puyorank_backups_kept: int = Field(default=14, ge=1)
    puyorank_privacy_url: HttpUrl | None = None


def load_settings() -> Settings:
    """Read the settings, and raise the first bad one as a UserError."""
    try:
        return Settings()
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0]).upper()
        raise UserError("operator.bad_setting", name=name, cause=problem["msg"]) from None
    except UnicodeDecodeError:
        raise UserError("operator.env_not_utf8") from None
