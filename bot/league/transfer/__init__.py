"""Result files into and out of a ladder."""
