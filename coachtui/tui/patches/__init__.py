"""The repair of providers: its history, and its progress."""
