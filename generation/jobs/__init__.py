"""The job queue: `jobs` declares and submits, and `worker` runs."""
