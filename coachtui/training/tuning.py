"""The two ways of training, both TRL's, each with a new LoRA adapter."""

import sys
from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

import datasets
import peft
import torch
import transformers
import trl

from coachtui.errors import CoachError
from coachtui.training import drawing, scores, weights
from coachtui.training.examples import Example, chat

_EXAMPLES_PER_STEP = 1 + drawing.SILENCES_PER_REMINDER
_REPLIES_PER_GROUP = 4


class Plan(NamedTuple):
    steps: int
    learning_rate: float
    seed: int


def supervised(name: str, examples: Sequence[Example], plan: Plan, folder: str) -> Any:
    drawn = drawing.for_training(examples, plan.steps * _EXAMPLES_PER_STEP, plan.seed)
    rows = [{"prompt": chat(e.question), "completion": [{"role": "assistant", "content": e.answer}]} for e in drawn]
    # On a processor, padding costs as much as text and a batch saves nothing.
    batch = 1 if weights.device() == "cpu" else _EXAMPLES_PER_STEP
    settings = trl.SFTConfig(
        **_settings(plan, folder),
        completion_only_loss=True,
        max_length=None,  # cutting would take the answer first
        per_device_train_batch_size=batch,
        gradient_accumulation_steps=_EXAMPLES_PER_STEP // batch,
        train_sampling_strategy="sequential",
    )
    return trl.SFTTrainer(args=settings, **_parts(name, rows, plan))


def rewarded(name: str, examples: Sequence[Example], plan: Plan, folder: str) -> Any:
    drawn = drawing.for_training(examples, plan.steps * _EXAMPLES_PER_STEP, plan.seed)
    rows = [{"prompt": chat(example.question), "place": place} for place, example in enumerate(drawn)]

    def timing(completions: list[list[dict[str, str]]], place: list[int], **_: object) -> list[float]:
        return [scores.reward(reply[0]["content"], drawn[at]) for reply, at in zip(completions, place, strict=True)]

    settings = trl.GRPOConfig(
        **_settings(plan, folder),
        num_generations=_REPLIES_PER_GROUP,
        per_device_train_batch_size=_REPLIES_PER_GROUP,
        gradient_accumulation_steps=_EXAMPLES_PER_STEP,
        steps_per_generation=1,  # one group at a time needs no padding
        max_completion_length=weights.REPLY_TOKENS,
        loss_type="dr_grpo",  # a mean over each reply's tokens would favour `none`, which is shorter than an id
        shuffle_dataset=False,
    )
    return trl.GRPOTrainer(args=settings, reward_funcs=timing, **_parts(name, rows, plan))


def run(trainer: Any, folder: str) -> dict[str, object]:
    """Train, and save the merged model. Returns how the first and the last quarter of the steps went."""
    # These print to standard output.
    trainer.remove_callback(transformers.PrinterCallback)
    trainer.add_callback(_Progress())
    try:
        trainer.train()
    except torch.OutOfMemoryError:
        raise CoachError(f"the {weights.device()} device ran out of memory; choose a smaller model") from None
    if not all(weight.isfinite().all() for weight in trainer.model.parameters() if weight.requires_grad):
        raise CoachError("training diverged; choose a lower --learning-rate")
    weights.save_merged(trainer.model, folder)
    measure = "reward" if isinstance(trainer, trl.GRPOTrainer) else "loss"
    values = [logged[measure] for logged in trainer.state.log_history if measure in logged]
    quarter = max(len(values) // 4, 1)
    return {
        "device": weights.device(),
        "steps": trainer.state.global_step,
        f"first_{measure}": round(fmean(values[:quarter]), 3),
        f"last_{measure}": round(fmean(values[-quarter:]), 3),
    }


def _settings(plan: Plan, folder: str) -> dict[str, Any]:
    return {
        "output_dir": folder,
        "max_steps": plan.steps,
        "learning_rate": plan.learning_rate,
        "warmup_steps": plan.steps // 20,
        "seed": plan.seed,
        "use_cpu": weights.device() == "cpu",
        "bf16": weights.has_bfloat16(),
        "activation_checkpointing": False,
        "logging_steps": 1,
        "disable_tqdm": True,
        "save_strategy": "no",
        "report_to": "none",
    }


def _parts(name: str, rows: list[dict[str, Any]], plan: Plan) -> dict[str, Any]:
    datasets.disable_progress_bars()
    model, tokenizer = weights.load(name)
    transformers.set_seed(plan.seed)  # the adapter starts at random, before the trainer sets its seed
    return {
        "model": model,
        "processing_class": tokenizer,
        "train_dataset": datasets.Dataset.from_list(rows),
        "peft_config": peft.LoraConfig(task_type="CAUSAL_LM", r=16, lora_alpha=32, target_modules="all-linear"),
    }


class _Progress(transformers.TrainerCallback):
    """Twenty lines on standard error, so that a long run can be followed in a log file too."""

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if state.global_step % max(state.max_steps // 20, 1) == 0:
            print(f"step {state.global_step} of {state.max_steps}", file=sys.stderr)
