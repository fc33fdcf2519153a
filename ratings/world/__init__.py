"""Hiku's World Ranking: a batch rating of a whole history, with bounds."""

from ratings.world.table import Row, world_ranking

__all__ = ["Row", "world_ranking"]
