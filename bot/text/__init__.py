"""Words in and out: messages, names, dates, zones and countries."""
