"""Other formats than PENMAN: knowing them, reading them as records, and writing records anew."""
