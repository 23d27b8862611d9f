"""The coached shell: a prompt-toolkit prompt in front of a real bash."""
