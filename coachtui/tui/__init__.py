"""The Textual app. Every view is drawn from a store; `launch` is the way in."""
