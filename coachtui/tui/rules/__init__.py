"""The rules that the coach checks, those that it does not, and drafts of new ones."""
