"""One graph from several candidates, without a model."""
