"""Runs a real agent client against a scripted model. Start it in a network namespace of its own:

    unshare --net python host_mock.py SCRIPT.json CLIENT...

A turn of the script is a text, or a list of [tool, arguments] calls; {"turn", "tokens"} also claims a context of that
size. Each request that takes a turn is appended to requests.jsonl beside the script, with the text that the
`watch` file had at that moment.
"""

import json
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from uuid import uuid4

PORT = 8765
URL = f"http://127.0.0.1:{PORT}"


def _event(kind, **fields):
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"


def _messages(text, calls):
    usage = {"input_tokens": 10, "output_tokens": 5}
    message = {"id": f"msg_{uuid4().hex}", "type": "message", "role": "assistant", "model": "mock", "content": []}
    blocks = [({"type": "text", "text": ""}, {"type": "text_delta", "text": text})] if text else []
    for call, name, arguments in calls:
        start = {"type": "tool_use", "id": call, "name": name, "input": {}}
        blocks.append((start, {"type": "input_json_delta", "partial_json": json.dumps(arguments)}))
    yield _event("message_start", message=message | {"usage": usage})
    for index, (start, delta) in enumerate(blocks):
        yield _event("content_block_start", index=index, content_block=start)
        yield _event("content_block_delta", index=index, delta=delta)
        yield _event("content_block_stop", index=index)
    yield _event("message_delta", delta={"stop_reason": "tool_use" if calls else "end_turn"}, usage=usage)
    yield _event("message_stop")


def _responses(text, calls, tokens):
    items = [{"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}] * bool(text)
    for call, name, arguments in calls:
        if isinstance(arguments, str):
            items.append({"type": "custom_tool_call", "call_id": call, "name": name, "input": arguments})
        else:
            items.append({"type": "function_call", "call_id": call, "name": name, "arguments": json.dumps(arguments)})
    yield _event("response.created", response={"id": "r"})
    yield from (_event("response.output_item.done", item=item) for item in items)
    usage = {"input_tokens": tokens, "output_tokens": 0, "total_tokens": tokens}
    yield _event("response.completed", response={"id": "r", "usage": usage})


def _gemini(text, calls):
    parts = [{"functionCall": {"name": name, "args": arguments}} for _, name, arguments in calls] or [{"text": text}]
    return {"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}]}


def _chat(text, calls, tokens):
    message = {"role": "assistant", "content": text}
    if calls:
        message["tool_calls"] = [
            {"id": call, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
            for call, name, arguments in calls
        ]
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if calls else "stop"}
    usage = {"prompt_tokens": tokens, "completion_tokens": 5, "total_tokens": tokens + 5}
    return {"id": "c", "object": "chat.completion", "created": 0, "model": "mock", "choices": [choice], "usage": usage}


def _chat_stream(text, calls, tokens):
    reply = _chat(text, calls, tokens) | {"object": "chat.completion.chunk"}
    (choice,) = reply["choices"]
    choice["delta"] = choice.pop("message")
    for index, call in enumerate(choice["delta"].get("tool_calls", ())):
        call["index"] = index
    return f"data: {json.dumps(reply)}\n\ndata: [DONE]\n\n"


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.send_error(404)

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        # Clients also ask for titles and the like, and offer no tools then.
        never_has_tools = path.endswith("responses") or (path.endswith("completions") and not body.get("stream"))
        counts = body.get("tools") or never_has_tools or self.server.script["toolless"]
        turn = self._take_turn(body) if counts else "Fine."
        turn, tokens = (turn["turn"], turn["tokens"]) if isinstance(turn, dict) else (turn, 10)
        text, calls = (turn, []) if isinstance(turn, str) else ("", [(f"call_{uuid4().hex}", *call) for call in turn])
        if path.endswith("/messages"):
            self._send("text/event-stream", "".join(_messages(text, calls)))
        elif path.endswith("/responses"):
            self._send("text/event-stream", "".join(_responses(text, calls, tokens)))
        elif path.endswith(":streamGenerateContent"):
            self._send("text/event-stream", f"data: {json.dumps(_gemini(text, calls))}\n\n")
        elif not path.endswith("completions"):
            self._send("application/json", json.dumps(_gemini(text, calls)))
        elif body.get("stream"):
            self._send("text/event-stream", _chat_stream(text, calls, tokens))
        else:
            self._send("application/json", json.dumps(_chat(text, calls, tokens)))

    def _take_turn(self, body):
        script, folder = self.server.script, self.server.folder
        watched = Path(script["watch"])
        with (folder / "requests.jsonl").open("a") as log:
            log.write(json.dumps({"body": body, "watched": watched.read_text() if watched.exists() else ""}) + "\n")
        return script["turns"].pop(0) if script["turns"] else "The script is over."

    def _send(self, content_type, text):
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())


def main(script, *client):
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("refusing to run a client where there is more than loopback")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    server = ThreadingHTTPServer(("127.0.0.1", PORT), _Handler)
    server.script, server.folder = json.loads(Path(script).read_text()), Path(script).parent
    threading.Thread(target=server.serve_forever, daemon=True).start()
    sys.exit(subprocess.run(client, stdin=subprocess.DEVNULL).returncode)


if __name__ == "__main__":
    main(*sys.argv[1:])
