"""The public site: static pages, from the database."""
