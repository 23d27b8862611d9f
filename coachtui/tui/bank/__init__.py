"""Looking at the bank, and changing it."""
