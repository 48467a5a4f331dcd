"""Inference: from an image or recorded strokes to the programs that explain it."""
