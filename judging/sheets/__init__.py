"""A blind test on paper: `write` makes its pages and key, and `scoring` reads the picks."""
