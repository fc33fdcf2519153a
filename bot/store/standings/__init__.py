"""Ratings, World tables, rank roles and weekly posts."""
