"""Rules in their exact form, and the one matcher that checks every call against them. docs/rules.md is the manual.

`rule` is the form and `files` its TOML. `commands`, `paths` and `expressions` match one kind of pattern each,
`triggers` names rules and steps so that the graph brings them together, `judge` puts it all to a step, and `plain`
says a rule in words.
"""
