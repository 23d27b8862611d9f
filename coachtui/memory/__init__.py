"""The journal, the bank and the graph: one SQLite file for each project."""
