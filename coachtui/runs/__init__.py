"""Runs wire an agent to the coach. The CLI, the TUI and evaluations all drive them the same way."""
