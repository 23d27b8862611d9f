"""Action agents and the terminal that they work in. They know the coach only as text that arrives."""
