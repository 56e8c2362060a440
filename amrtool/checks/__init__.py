"""What makes a graph valid, and how to mend one that is not."""
