"""all-MiniLM-L6-v2 through ONNX, from the `embeddings` extra."""

import os
from functools import cached_property
from importlib.util import find_spec
from typing import Any

from coachtui.errors import CoachError
from coachtui.text import one_line

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_NEEDED = ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")
_MAX_TOKENS = 24
_MAX_KEPT = 5_000


def _file(name: str) -> str:
    """From the hub's cache. Only the first use goes to the network."""
    import huggingface_hub

    cached = huggingface_hub.try_to_load_from_cache(REPOSITORY, name)
    return cached if isinstance(cached, str) else str(huggingface_hub.hf_hub_download(REPOSITORY, name))


class MiniLM:
    def __init__(self) -> None:
        if not all(find_spec(name) for name in _NEEDED):
            raise CoachError("`embeddings = true` needs the extra: pip install '.[embeddings]' in coachtui's folder")
        self._vectors: dict[str, Any] = {}

    @cached_property
    def _parts(self) -> tuple[Any, Any]:
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
        import onnxruntime
        import tokenizers

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        try:
            tokenizer = tokenizers.Tokenizer.from_file(_file("tokenizer.json"))
            session = onnxruntime.InferenceSession(_file("onnx/model.onnx"), options, ["CPUExecutionProvider"])
        except Exception as error:  # three libraries, each with exceptions of its own
            raise CoachError(f"{REPOSITORY} did not load: {one_line(str(error), 200)}") from None
        tokenizer.enable_truncation(_MAX_TOKENS)
        tokenizer.enable_padding()
        return tokenizer, session

    def cosines(self, left: list[str], right: list[str]) -> list[list[float]]:
        import numpy

        if len(self._vectors) > _MAX_KEPT:
            self._vectors.clear()
        if new := [text for text in dict.fromkeys(left + right) if text not in self._vectors]:
            self._vectors.update(zip(new, self._embed(new), strict=True))
        rows, columns = (numpy.array([self._vectors[text] for text in texts]) for texts in (left, right))
        return list((rows @ columns.T).tolist())

    def _embed(self, texts: list[str]) -> Any:
        import numpy

        tokenizer, session = self._parts
        encoded = tokenizer.encode_batch(texts)
        ids = numpy.array([encoding.ids for encoding in encoded], dtype=numpy.int64)
        mask = numpy.array([encoding.attention_mask for encoding in encoded], dtype=numpy.int64)
        states = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": ids * 0})[0]
        summed = (states * mask[:, :, None]).sum(axis=1)
        return summed / numpy.linalg.norm(summed, axis=1, keepdims=True)
