"""What a person does to memory and settings."""
