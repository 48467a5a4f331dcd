"""Setting a study up and running it: its life cycle, and the jobs that build it."""
