"""Setting a study up and running it: its design, its life cycle, and the jobs that build it."""
