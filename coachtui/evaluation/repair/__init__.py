"""Breaks providers mechanically and measures their repair. The method is in docs/patches.md."""
