"""What a person does with rules: see them, add them, try them on history, and have a model draft them."""
