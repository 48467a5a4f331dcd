"""Makes the two sides of an item differ in handwriting alone."""
