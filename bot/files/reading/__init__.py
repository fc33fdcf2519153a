"""From records, whatever their format, to matches."""
