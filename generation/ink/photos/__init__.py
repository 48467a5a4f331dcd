"""Finds the drawing in a photo, a scan or a screenshot: first the paper, and then the ink."""
