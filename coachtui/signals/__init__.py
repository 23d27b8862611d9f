"""Typed findings: what a person asked for, and the cause and cure of a failure."""
