"""The operator's keys to the bracket services."""

from base64 import b64encode
from dataclasses import dataclass, field

from bot.errors import UserError
from bot.files.services.addresses import Service

SETTINGS = {Service.CHALLONGE: "CHALLONGE_API_KEY", Service.STARTGG: "STARTGG_TOKEN"}


@dataclass(frozen=True, slots=True)
class Keys:
    """A key for each service, or an empty string. They are kept out of the repr."""

    challonge: str = field(default="", repr=False)
    startgg: str = field(default="", repr=False)
    challonge_username: str = ""

    def require(self, service: Service) -> str:
        """Give a service's key, or raise a UserError that says who must set it."""
        key = (self.challonge if service is Service.CHALLONGE else self.startgg).strip()
        if not key:
            raise key_error("services.no_key", service)
        if not (key.isascii() and key.isprintable()):
            raise key_error("services.bad_key", service)
        return key

    def authorization(self, service: Service) -> str:
        """Give the value of a request's Authorization header."""
        key = self.require(service)
        if service is Service.STARTGG:
            return f"Bearer {key}"
        return "Basic " + b64encode(f"{self.challonge_username}:{key}".encode()).decode()


def key_error(message: str, service: Service) -> UserError:
    """Make an error about a key, which names the setting that holds it."""
    return UserError(message, service=service.value, setting=SETTINGS[service])
