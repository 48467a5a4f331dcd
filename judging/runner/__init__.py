"""Takes a participant through a study: a place, the stages, and each trial."""
