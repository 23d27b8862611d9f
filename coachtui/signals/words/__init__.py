"""What a person's words ask of an agent, understood without a model.

`reading` and `lifting` read prose, once a message. `breach` and `gaps` judge actions, in a fresh process each time, so
they import none of the prose modules, and this file imports nothing.
"""
