"""Training: examples, tasks, batches, the run and its folder, and folds."""
