"""Reading and writing solutions. This imports nothing that imports the registry."""
