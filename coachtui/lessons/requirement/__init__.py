"""Kind `requirement`."""
