"""The patch agent that needs no model: it derives edits from traces of the provider, and chooses by replay."""
