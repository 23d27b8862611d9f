"""Candidate edits. Each source reads a trace, and offers changes only to code that had a part in it."""
