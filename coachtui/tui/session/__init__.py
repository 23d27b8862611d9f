"""The session screen: a timeline on the left, what the coach knew on the right."""
