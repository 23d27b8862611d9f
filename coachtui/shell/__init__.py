"""Understanding of shell commands. Nothing here runs one."""
