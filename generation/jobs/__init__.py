"""The job queue: `jobs` declares and submits, and `worker` runs, itself or in a `child`."""
