"""Programs as models: text goes to standard input, and text comes back.

`text_model` turns a request into one prompt, `launch` runs the program, and each program's own module knows its flags
and its output.
"""
