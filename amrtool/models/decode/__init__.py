"""Running a trained model: search, perplexity, and the jobs built on them."""
