"""What `import inkling` offers: models that take any ink and a seed, and results that show."""
