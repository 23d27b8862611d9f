"""A made-up session with names, wordings and pauses drawn by chance."""

import random

from coachtui.repair.reference import script


class Script(script.Script):
    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self.chance = random.Random(seed)
        self.left_missing = ""
        """A program that the session before this one found missing."""

    def name(self) -> str:
        """A new word, so that no patch can learn a scene by its names."""
        return "".join(self.chance.choice("bdfgklmnprstvz") + self.chance.choice("aeiou") for _ in range(4))

    def one_of(self, *texts: str) -> str:
        return self.chance.choice(texts)

    def pause(self, least: float, most: float) -> None:
        self.wait(self.chance.uniform(least, most))
