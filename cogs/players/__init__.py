"""The commands that anyone may use, one cog each."""
