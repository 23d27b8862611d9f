"""What the sessions show: the report, with its chart."""
