"""The one coach that live runs, hooks, replay, evaluation and the patch probe all feed."""
