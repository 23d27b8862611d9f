"""A model endpoint on loopback that speaks OpenAI's and Anthropic's streaming formats, for the real SDKs to call.

with MockModel(Answer(status=429), calls("shell", command="ls"), "Done.") as mock:
    mock.connect("openai").ask(...)      # or run the product with mock.environment
    mock.requests                        # the JSON bodies that arrived

An answer is a text, an Answer, or a function from the request's body to either. They are used in order; after
the last, `mock.fallback` is.
"""

import json
import threading
from collections import deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from coachtui.models.endpoint import Connection
from coachtui.models.model import Model

VENDORS = ("openai", "anthropic")


class Answer(NamedTuple):
    text: str = ""
    """With an error status, the error's message."""
    calls: tuple = ()
    """(name, arguments) pairs. Arguments given as a string are sent as they are, so they can be broken JSON."""
    status: int = 200
    fault: str = ""
    """`stall` (before the headers), `stall-midway`, `cut` (the stream just ends), `garbage`, or `length`."""
    usage: tuple | None = (100, 10)
    before: tuple = ()
    """Streamed first, as they are: OpenAI's deltas, or Anthropic's blocks, each a start and its deltas."""
    signed: dict | None = None
    """More fields for OpenAI's first tool call."""
    stop: dict | None = None
    """In place of Anthropic's last delta."""
    error: dict | None = None
    """Sent inside the stream, in place of its end."""


def calls(name, text="", /, **arguments):
    return Answer(text, ((name, arguments),))


class MockModel:
    def __init__(self, *answers):
        self.answers = deque(answers)
        self.fallback = Answer("the mock has no answer left", status=400)
        self.requests = []
        self.headers = []
        self.stalling = threading.Event()
        self.closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.mock = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.environment = {"OPENAI_BASE_URL": f"{self.url}/v1", "ANTHROPIC_BASE_URL": self.url}

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def connect(self, vendor="openai", redact=lambda text: text, meter=None, timeout=20.0, retries=2):
        url = self.environment[f"{vendor.upper()}_BASE_URL"]
        return Model(f"{vendor}:mock", redact, meter, Connection(url, timeout, retries))

    def prompt(self, index=-1):
        """All that one request sent, as text to search."""
        return json.dumps(self.requests[index], ensure_ascii=False)

    def answer(self, body):
        self.requests.append(body)
        if fault := _unanswered_call(body["messages"]):
            return Answer(fault, status=400)
        answer = self.answers.popleft() if self.answers else self.fallback
        answer = answer(body) if callable(answer) else answer
        return Answer(answer) if isinstance(answer, str) else answer


def _unanswered_call(messages):
    """Real endpoints insist that each tool call is answered, and before anything else is said."""
    waiting = set()
    for message in messages:
        content = message["content"]
        blocks = content if isinstance(content, list) else [message]
        for block in blocks:
            if answered := block.get("tool_call_id") or block.get("tool_use_id"):
                if answered not in waiting:
                    return f"result {answered} has no call"
                waiting.remove(answered)
            elif block.get("type") == "tool_use":
                waiting.add(block["id"])
            elif waiting:
                return f"calls {sorted(waiting)} have no result"
        waiting.update(call["id"] for call in message.get("tool_calls", ()))
    return f"calls {sorted(waiting)} have no result" if waiting else None


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        mock = self.server.mock
        mock.headers.append(self.headers)
        answer = mock.answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        with suppress(ConnectionError):
            if answer.fault == "stall":
                self._stall()
            elif answer.status != 200:
                self._start(answer.status, "application/json")
                error = {"type": "error", "error": {"type": "mock_error", "message": answer.text or "mock failure"}}
                self.wfile.write(json.dumps(error).encode())
            else:
                self._stream(answer, _anthropic if self.path.endswith("/messages") else _openai)

    def _start(self, status, content_type):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("retry-after-ms", "1")
        self.end_headers()

    def _stream(self, answer, wire_format):
        self._start(200, "text/event-stream")
        number = len(self.server.mock.requests)
        tool_calls = [
            (f"call_{number}_{index}", name, arguments if isinstance(arguments, str) else json.dumps(arguments))
            for index, (name, arguments) in enumerate(answer.calls)
        ]
        body, ending = wire_format(answer, tool_calls)
        self.wfile.write("".join(body).encode())
        if answer.fault == "stall-midway":
            self._stall()
        elif answer.fault == "garbage":
            self.wfile.write(b"event: content_block_delta\ndata: {not json\n\n")
        elif answer.error:
            self.wfile.write(f"event: error\ndata: {json.dumps({'type': 'error', 'error': answer.error})}\n\n".encode())
        elif answer.fault != "cut":
            self.wfile.write("".join(ending).encode())

    def _stall(self):
        self.server.mock.stalling.set()
        self.server.mock.closing.wait()


def _halves(text):
    return [half for half in (text[: len(text) // 2], text[len(text) // 2 :]) if half]


def _openai(answer, tool_calls):
    def chunk(choices, **more):
        data = {"id": "c", "object": "chat.completion.chunk", "created": 0, "model": "mock", "choices": choices}
        return f"data: {json.dumps(data | more)}\n\n"

    def delta(reason=None, **fields):
        return chunk([{"index": 0, "delta": fields, "finish_reason": reason}])

    body = [delta(role="assistant"), *(delta(**fields) for fields in answer.before)]
    body += [delta(content=half) for half in _halves(answer.text)]
    for index, (id, name, arguments) in enumerate(tool_calls):
        start = {"index": index, "id": id, "type": "function", "function": {"name": name}}
        body.append(delta(tool_calls=[start | ((index == 0 and answer.signed) or {})]))
        body += [delta(tool_calls=[{"index": index, "function": {"arguments": half}}]) for half in _halves(arguments)]
    ending = [delta("length" if answer.fault == "length" else "tool_calls" if tool_calls else "stop")]
    if answer.usage:
        sent, received = answer.usage
        usage = {"prompt_tokens": sent, "completion_tokens": received, "total_tokens": sent + received}
        ending.append(chunk([], usage=usage))
    return body, [*ending, "data: [DONE]\n\n"]


def _anthropic(answer, tool_calls):
    def event(kind, **fields):
        return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"

    sent, received = answer.usage or (0, 0)
    message = {"id": "m", "type": "message", "role": "assistant", "model": "mock", "content": []}
    body = [event("message_start", message=message | {"usage": {"input_tokens": sent, "output_tokens": 0}})]
    blocks = [({"type": "text", "text": ""}, "text_delta", "text", answer.text)] if answer.text else []
    for id, name, arguments in tool_calls:
        start = {"type": "tool_use", "id": id, "name": name, "input": {}}
        blocks.append((start, "input_json_delta", "partial_json", arguments))
    for index, (start, *deltas) in enumerate(answer.before):
        body.append(event("content_block_start", index=index, content_block=start))
        body += [event("content_block_delta", index=index, delta=delta) for delta in deltas]
        body.append(event("content_block_stop", index=index))
    for index, (start, kind, key, content) in enumerate(blocks, len(answer.before)):
        body.append(event("content_block_start", index=index, content_block=start))
        body += [event("content_block_delta", index=index, delta={"type": kind, key: h}) for h in _halves(content)]
        body.append(event("content_block_stop", index=index))
    reason = "max_tokens" if answer.fault == "length" else "tool_use" if tool_calls else "end_turn"
    ending = event("message_delta", delta=answer.stop or {"stop_reason": reason}, usage={"output_tokens": received})
    return body, [ending, event("message_stop")]
