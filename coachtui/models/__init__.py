"""Models behind one interface: endpoints, agents' clients and any other program. The SDKs are imported on use."""
