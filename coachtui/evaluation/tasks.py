"""Tasks run with no coach, each ablation and the full coach, and compared task by task."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

from coachtui.coach.setup import MODES, Setup
from coachtui.config import Config
from coachtui.evaluation import intervals
from coachtui.memory.redaction import redact
from coachtui.models.meter import Meter
from coachtui.runs.coaching import coach_with, no_coach
from coachtui.runs.run import Driver, Outcome
from coachtui.runs.task import Task
from coachtui.runs.task_run import TaskRun

NO_COACH = "no coach"
ARMS = (NO_COACH, *(mode for mode in MODES if mode != "full"), "full")


class Trial(NamedTuple):
    task: Task
    arm: str
    repeat: int


class Experiment(NamedTuple):
    """What all arms have in common. Without a `model` the scripted agent does the tasks."""

    settings: Config
    model: str | None = None
    coach_model: str | None = None
    sandbox: bool = False

    def run(self, trial: Trial) -> Outcome:
        """Each run has a fresh workspace, memory and budget."""
        settings = self.settings
        meter, driver = Meter(settings.token_budget), None
        if self.model:
            model = settings.connect(self.model, redact, meter)
            driver = Driver(model, asks=False, sandbox=self.sandbox, context_tokens=settings.context_tokens)
        setups = (Setup(mode, self.coach_model, review_every=settings.review_every) for mode in MODES)
        make_coach = next((coach_with(setup) for setup in setups if setup.mode == trial.arm), no_coach)
        with TaskRun(trial.task, make_coach, driver, meter) as run:
            return run.run()


class Arm(NamedTuple):
    arm: str
    passed: int
    runs: int
    """Those that got a verdict."""
    unknown: int
    """Those that did not, as when a model's endpoint failed."""
    pairs: int
    """Tasks that have a verdict both here and with no coach."""
    gain: float | None
    """The mean, over those tasks, of the pass rate less that with no coach."""
    interval: intervals.Interval | None
    steps: int
    reminders: int
    characters: int
    tokens: int


def trials(tasks: Sequence[Task], repeats: int, seed: int) -> list[Trial]:
    """Each task's arms run together and in a shuffled order, so that an endpoint's drift favours none."""
    random = Random(seed)
    return [
        Trial(task, arm, repeat)
        for repeat in range(1, repeats + 1)
        for task in tasks
        for arm in random.sample(ARMS, len(ARMS))
    ]


def compare(results: Sequence[tuple[Trial, Outcome]]) -> list[Arm]:
    """The task is the unit: repeats steady its pass rate, but are not counted as further tasks."""
    verdicts: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for trial, outcome in results:
        if outcome.passed is not None:
            verdicts[trial.arm][trial.task.path].append(outcome.passed)
    return [
        _arm(arm, [outcome for trial, outcome in results if trial.arm == arm], verdicts[arm], verdicts[NO_COACH])
        for arm in ARMS
    ]


def _arm(arm: str, outcomes: list[Outcome], own: dict[str, list[bool]], alone: dict[str, list[bool]]) -> Arm:
    differences = [fmean(own[task]) - fmean(alone[task]) for task in own if task in alone and arm != NO_COACH]
    unknown = sum(outcome.passed is None for outcome in outcomes)
    return Arm(
        arm,
        passed=sum(bool(outcome.passed) for outcome in outcomes),
        runs=len(outcomes) - unknown,
        unknown=unknown,
        pairs=len(differences),
        gain=fmean(differences) if differences else None,
        interval=intervals.of_paired(differences) if differences else None,
        steps=sum(outcome.steps for outcome in outcomes),
        reminders=sum(len(outcome.reminders) for outcome in outcomes),
        characters=sum(len(reminder.text) for outcome in outcomes for reminder in outcome.reminders),
        tokens=sum(outcome.usage.tokens for outcome in outcomes),
    )
