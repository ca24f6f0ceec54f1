"""From a file to a grid of names (`framing`) or a list of records (`records`), for all formats."""
