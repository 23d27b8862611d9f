"""Training with the real libraries. These runs are far too short to make a good gate: they show the mechanism."""

import importlib
import itertools
import subprocess
from pathlib import Path

import pytest
from support.llama import LIVE, llama_server
from support.training import example, results

from coachtui.coach.review import gate
from coachtui.config import Config
from coachtui.errors import CoachError
from coachtui.memory.redaction import redact
from coachtui.models.meter import Meter
from coachtui.training import drawing, examples, scores

pytestmark = pytest.mark.live

SMOLLM2 = LIVE / "smollm2-135m"
EXAMPLES = [example("jq", due=True), example("yq"), example("a-program-with-a-much-longer-name")]


@pytest.fixture
def tuning(monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    return importlib.import_module("coachtui.training.tuning")


@pytest.fixture
def tiny(tuning):
    """A model with SmolLM2's tokenizer and one small layer of random weights."""
    import transformers

    sizes = {"hidden_size": 16, "intermediate_size": 32, "head_dim": 8, "num_attention_heads": 2}
    config = transformers.AutoConfig.from_pretrained(SMOLLM2, num_hidden_layers=1, num_key_value_heads=1, **sizes)
    transformers.set_seed(0)
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained("tiny")
    transformers.AutoTokenizer.from_pretrained(SMOLLM2).save_pretrained("tiny")
    return "tiny"


def texts_under_the_loss(trainer, **decoding):
    """Trains. For each sequence: the text before the first token that the loss depends on, and all such tokens.

    Told by where the gradient reaches the last hidden states, so it trusts no label or mask of the library's.
    """
    body, decode, found = trainer.model.get_base_model().model, trainer.processing_class.decode, []

    def note(ids, gradient):
        for row, reached in zip(ids, gradient.ne(0).any(-1), strict=True):
            predicted = reached.nonzero().flatten() + 1
            found.append((decode(row[: predicted[0]]), decode(row[predicted], **decoding)))

    def watch(module, arguments, keywords, output):
        if output.last_hidden_state.requires_grad:
            output.last_hidden_state.register_hook(lambda gradient: note(keywords["input_ids"], gradient))

    body.register_forward_hook(watch, with_kwargs=True)
    trainer.train()
    return found


def as_served(trainer, example):
    chat = examples.chat(example.question)
    return trainer.processing_class.apply_chat_template(chat, add_generation_prompt=True, tokenize=False)


def test_the_sft_loss_covers_the_answer_and_never_the_evidence(tuning, tiny):
    trainer = tuning.supervised(tiny, EXAMPLES, tuning.Plan(1, 1e-3, 0), "out")
    found = [(prompt, answer.strip()) for prompt, answer in texts_under_the_loss(trainer)]
    drawn = drawing.for_training(EXAMPLES, 3, 0)
    assert found == [(as_served(trainer, e), f"{e.answer}<|im_end|>") for e in drawn]


def test_the_grpo_loss_covers_generated_tokens_only(tuning, tiny, monkeypatch):
    generated, rewards = (
        [],
        itertools.cycle([1.0, -1.0]),
    )  # random weights are never right, and equal rewards teach nothing

    def reward(reply, example):
        generated.append((as_served(trainer, example), reply))
        return next(rewards)

    monkeypatch.setattr(scores, "reward", reward)
    trainer = tuning.rewarded(tiny, EXAMPLES, tuning.Plan(1, 1e-3, 0), "out")
    found = texts_under_the_loss(trainer, skip_special_tokens=True)  # as replies are given to the reward
    assert len(found) == 12 and sorted(found) == sorted(generated)


def test_the_saved_model_is_the_trained_one_with_no_adapter_left(tuning, tiny, monkeypatch):
    import torch

    monkeypatch.setattr(tuning.weights, "has_bfloat16", lambda: False)
    trainer = tuning.supervised(tiny, EXAMPLES, tuning.Plan(3, 1e-2, 0), "out")
    tuning.run(trainer, "out")
    ids = torch.arange(100, 120, device=trainer.model.device)[None]
    before, after = (tuning.weights.load(name)[0](ids).logits for name in (tiny, "out"))
    assert torch.allclose(after, trainer.model(ids).logits, atol=1e-5) and not torch.allclose(after, before, atol=1e-3)
    assert not list(Path("out").glob("adapter*"))


def test_a_model_that_cannot_be_used_is_named(tuning, tiny):
    Path(tiny, "model.safetensors").write_text("cut short")
    for name, words in ((".", "no config.json"), ("./nowhere", "cannot load"), (tiny, "cannot load")):
        with pytest.raises(CoachError, match=words):
            tuning.weights.load(name)
    Path(tiny, "chat_template.jinja").unlink()
    with pytest.raises(CoachError, match="no chat template"):
        tuning.weights.load(tiny)


def test_a_short_run_gives_a_gate_that_a_real_server_serves_and_eval_scores(monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    results("train", "data", "--synthetic", 2, "-o", "examples")
    (tuned,) = results("train", "sft", "examples", SMOLLM2, "-o", "gate-sft", "--steps", 12)
    assert tuned["last_loss"] < tuned["first_loss"] / 2
    assert results("train", "grpo", "examples", "gate-sft", "-o", "gate", "--steps", 1)[0]["steps"] == 1
    *_, scored = results("train", "score", "examples", "gate", "--silences", 4)
    assert (scored["gate"], scored["silences"], scored["malformed"]) == ("gate", 4, 0)

    converter = Path(__file__).with_name("to_gguf.py")
    subprocess.run([LIVE / "convert/bin/python", converter, "gate", "gate.gguf"], check=True)
    with llama_server(Path("gate.gguf").resolve()) as url:
        monkeypatch.setenv("OPENAI_BASE_URL", url)
        model = Config().connect("openai:gate", redact, Meter())
        replies = [scores.outcome(model.ask(gate.request(e.question)).text, e) for e in EXAMPLES]
        rows = results("eval", "timing", "--tokens", 30_000, "--gate-model", "openai:gate")
    (served,) = [row for row in rows if row.get("name") == "gate model"]
    assert served["needs"] > 0 and served["unknown"] == 0
    assert "malformed" not in replies
