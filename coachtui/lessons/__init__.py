"""The mechanism behind providers: turns findings into bank operations, and reads entries against a step."""
