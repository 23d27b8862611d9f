"""Where the secrets in a text are. `redaction` takes them out.

A secret is known by its own shape (`shapes`), by the command that it is given to (`commands`), or by a name beside it.
Names fill ordinary source code too, so three things are weighed together: the name (`names`), how the value is
attached to it (`assignments`, `pairs`), and the value (`values`).
"""

Span = tuple[int, int]
