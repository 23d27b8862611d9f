"""Scorers and benchmarks. docs/evaluation.md is the manual."""
