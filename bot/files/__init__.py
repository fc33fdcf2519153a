"""Result files in and out. Libraries load on first use, so importing these costs little."""
