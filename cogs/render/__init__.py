"""How things are shown: data in, message out."""
