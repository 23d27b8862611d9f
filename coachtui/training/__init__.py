"""Training a small model to be the gate: examples, supervised tuning, GRPO, and scores."""
