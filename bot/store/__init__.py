"""All SQL, one file a subject. These functions never commit: a use case owns its transaction."""

from bot.store.db import Db
from bot.store.store import Store, open_store, snapshot

__all__ = ["Db", "Store", "open_store", "snapshot"]
