"""What one step did, worked out from that step alone."""
