"""Loads a chat model, asks it as a server would, and saves it with its adapter merged in."""

import os
from typing import Any

import peft
import torch
import transformers

from coachtui.coach.review.gate import Question
from coachtui.errors import CoachError
from coachtui.text import one_line
from coachtui.training.examples import chat

REPLY_TOKENS = 8
"""Room for an id of five digits, one token each, and the end of the turn."""


def device() -> str:
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    return str(accelerator.type) if accelerator else "cpu"


def has_bfloat16() -> bool:
    """Whether it is fast here. Where a processor lacks it, it is many times slower than float32."""
    if device() == "cpu":
        return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return device() == "cuda" and bool(torch.cuda.is_bf16_supported(including_emulation=False))


def load(name: str) -> tuple[Any, Any]:
    """The model, on the fastest device, and its tokenizer."""
    model, tokenizer = _load(name, torch.bfloat16 if has_bfloat16() else torch.float32)
    return model.to(device()), tokenizer


def _load(name: str, dtype: Any) -> tuple[Any, Any]:
    transformers.logging.disable_progress_bar()
    if os.path.isdir(name) and not os.path.isfile(os.path.join(name, "config.json")):
        raise CoachError(f"{name} is not a model's folder: it has no config.json")
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        if not tokenizer.chat_template:
            raise CoachError(f"{name} has no chat template; choose a model that was tuned for instructions")
        model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=dtype, trust_remote_code=False)
    except CoachError:
        raise
    except Exception as error:  # the hub, the file formats and each architecture have errors of their own
        raise CoachError(f"cannot load the model {name}: {one_line(str(error), 300)}") from error
    return model, tokenizer


def reply(model: Any, tokenizer: Any, question: Question) -> str:
    """Without sampling."""
    inputs = tokenizer.apply_chat_template(chat(question), add_generation_prompt=True, return_tensors="pt")
    with torch.inference_mode():
        output = model.generate(**inputs.to(model.device), max_new_tokens=REPLY_TOKENS, do_sample=False)
    return str(tokenizer.decode(output[0, inputs["input_ids"].shape[1] :], skip_special_tokens=True))


def save_merged(adapted: Any, folder: str) -> None:
    """Into a fresh copy of the model in float32, since bfloat16 would round a small update away."""
    model, tokenizer = _load(adapted.name_or_path, torch.float32)
    model = peft.get_peft_model(model, adapted.active_peft_config)
    peft.set_peft_model_state_dict(model, peft.get_peft_model_state_dict(adapted, save_embedding_layers=False))
    model.merge_and_unload().save_pretrained(folder)
    tokenizer.save_pretrained(folder)
