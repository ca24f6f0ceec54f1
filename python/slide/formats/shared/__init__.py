"""What several formats need to make boards of a grid, and a grid of boards."""
