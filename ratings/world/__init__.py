"""Hiku's World Ranking: a batch rating of a whole history, with bounds."""

from ratings.world.compiled import sparing_memory
from ratings.world.table import Row, world_ranking

__all__ = ["Row", "sparing_memory", "world_ranking"]
