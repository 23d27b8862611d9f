"""Scorers, benchmarks and training data."""
