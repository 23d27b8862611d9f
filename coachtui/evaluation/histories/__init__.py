"""Seeded, synthetic histories of a coding agent, in which it is known when a reminder is due."""
