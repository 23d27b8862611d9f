"""A question for the gate with its right answer, and the folder in which such examples are kept."""

import json
import os
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, get_args

from coachtui.coach.review import gate
from coachtui.coach.review.gate import Evidence, Question
from coachtui.errors import CoachError

Source = Literal["real", "synthetic"]
SOURCES: tuple[Source, ...] = get_args(Source)

TRAINING = "training.jsonl"
HELD_BACK = "held-back.jsonl"


class Example(NamedTuple):
    question: Question
    right: tuple[str, ...]
    """The ids of which one should be kept, the best first. Empty where silence is right."""
    rules: str
    """What the provider's own gate answered."""
    basis: str
    """Where the right answer is from: `mark`, `hindsight` or `generator`."""
    source: Source
    project: str
    session: str
    step: int

    @property
    def answer(self) -> str:
        return self.right[0] if self.right else gate.NONE


def chat(question: Question) -> list[dict[str, str]]:
    """The messages that the coach sends."""
    request = gate.request(question)
    return [
        {"role": "system", "content": request.system},
        *({"role": m.role, "content": m.text} for m in request.messages),
    ]


def as_data(example: Example) -> dict[str, Any]:
    evidence = [item._asdict() for item in example.question.evidence]
    return {**example._asdict(), "question": {**example.question._asdict(), "evidence": evidence}}


def from_data(data: Any) -> Example:
    asked = data["question"]
    evidence = tuple(Evidence(item["id"], item["text"], item["when"]) for item in asked["evidence"])
    question = Question(asked["action"], evidence, tuple(asked["before"]))
    example = Example(**{**{key: data[key] for key in Example._fields}, "question": question})
    texts = [question.action, example.rules, *question.before, *(text for item in evidence for text in item)]
    if not all(isinstance(text, str) for text in texts):
        raise ValueError("the question and `rules` must be made of text")
    if not isinstance(example.right, list) or not set(example.right) <= {item.id for item in evidence}:
        raise ValueError("`right` must be a list of ids that the question shows")
    if example.source not in SOURCES:
        raise ValueError(f"`source` must be {' or '.join(SOURCES)}")
    return example._replace(right=tuple(example.right))


def write(folder: str, name: str, examples: Iterable[Example]) -> None:
    with open(os.path.join(folder, name), "w", encoding="utf-8") as file:
        file.writelines(json.dumps(as_data(example)) + "\n" for example in examples)


def read(folder: str, name: str) -> list[Example]:
    path = os.path.join(folder, name)
    if not os.path.isfile(path):
        raise CoachError(f"there is no {path}; `coachtui train data -o FOLDER` makes the examples")
    examples = []
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(file, 1):
            try:
                if line.strip():
                    examples.append(from_data(json.loads(line)))
            except (KeyError, TypeError, ValueError, RecursionError) as error:
                why = f"{error} is missing" if isinstance(error, KeyError) else error
                raise CoachError(f"{path}, line {number}: not an example ({why})") from None
    if not examples:
        raise CoachError(f"{path} holds no example")
    return examples
