"""The jobs behind each page, named as its view is."""
