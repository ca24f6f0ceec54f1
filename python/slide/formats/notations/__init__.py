"""Reading and writing solutions. Like the formats of puzzles, these build on `unwrap` alone."""
