"""Reading the JSON results that Challonge and start.gg give."""
