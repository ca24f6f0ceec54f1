"""One module for each format of puzzles. Its `FORMATS` hold its detector, reader and writer."""
