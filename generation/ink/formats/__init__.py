"""A reader for each format. Each keeps the coordinates that its file gives."""
