"""The coach repairs its own providers: diagnose, patch, check, commit, probe. docs/patches.md is the manual."""
