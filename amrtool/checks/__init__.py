"""What makes a graph valid, and how to fix one that is not."""
