"""Classification: the parses of one image are refitted to another, both ways."""
