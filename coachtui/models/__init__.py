"""Clients for OpenAI-compatible and Anthropic endpoints behind one interface. The SDKs are imported on use."""
