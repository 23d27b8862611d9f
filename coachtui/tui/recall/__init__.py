"""What a step brought to mind, as a graph."""
