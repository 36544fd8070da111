"""A scripted model on loopback that speaks the four APIs the agents use, and logs each request."""

import itertools
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

IDS = itertools.count(1)


def anthropic(call, text, tokens):
    n = next(IDS)
    usage = {"input_tokens": tokens, "output_tokens": 1}
    message = {
        "id": f"msg_{n}",
        "type": "message",
        "role": "assistant",
        "model": "claude",
        "content": [],
    }
    if call:
        block = {"type": "tool_use", "id": f"toolu_{n}", "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": text}
    return [
        {"type": "message_start", "message": {**message, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {
            "type": "message_delta",
            "delta": {"stop_reason": "tool_use" if call else "end_turn"},
            "usage": usage,
        },
        {"type": "message_stop"},
    ]


def responses(call, text, tokens):
    n = next(IDS)
    if not call:
        item = {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "output_text", "text": text}],
        }
    elif isinstance(call[1], str):
        item = {
            "type": "custom_tool_call",
            "call_id": f"call_{n}",
            "name": call[0],
            "input": call[1],
        }
    else:
        item = {
            "type": "function_call",
            "call_id": f"call_{n}",
            "name": call[0],
            "arguments": json.dumps(call[1]),
        }
    usage = {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
    return [
        {"type": "response.created", "response": {"id": f"resp_{n}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{n}", "usage": usage}},
    ]


def chat(call, text, tokens):
    n = next(IDS)
    delta = {"role": "assistant", "content": text}
    if call:
        function = {"name": call[0], "arguments": json.dumps(call[1])}
        calls = [{"index": 0, "id": f"call_{n}", "type": "function", "function": function}]
        delta = {"role": "assistant", "tool_calls": calls}
    head = {"id": f"chat_{n}", "object": "chat.completion.chunk", "created": 1, "model": "mock"}
    end = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"}
    usage = {"prompt_tokens": tokens, "completion_tokens": 1, "total_tokens": tokens + 1}
    return [
        {**head, "choices": [{"index": 0, "delta": delta}]},
        {**head, "choices": [end], "usage": usage},
    ]


def gemini(call, text, tokens):
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": text}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": tokens, "candidatesTokenCount": 1, "totalTokenCount": tokens + 1}
    return [{"candidates": [candidate], "usageMetadata": usage}]


APIS = {
    "/messages": anthropic,
    "/responses": responses,
    "/chat/completions": chat,
    "GenerateContent": gemini,
}


def strings(value):
    """Every string in a request, which is all that the model could read."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return "\n".join(strings(inner) for inner in value)
    return value if isinstance(value, str) else ""


class Model:
    """Answers a request that offers tools with the next of `calls`, and any other with `answer`."""

    def __init__(self):
        self.calls, self.requests, self.tokens, self.answer = [], [], 1000, "OK"
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                kind, reply = model.reply(self.path.split("?")[0], body)
                self.send_response(200)
                self.send_header("Content-Type", kind)
                self.send_header("Content-Length", str(len(reply.encode())))
                self.end_headers()
                self.wfile.write(reply.encode())

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def reply(self, path, body):
        api = next((api for end, api in APIS.items() if path.endswith(end)), None)
        if api is None:
            unstreamed = {
                **gemini(None, self.answer, self.tokens)[0],
                "input_tokens": 1,
                "totalTokens": 1,
            }
            return "application/json", json.dumps(unstreamed)
        offers_tools = bool(body.get("tools"))
        if offers_tools:
            self.requests.append(body)
        call = self.calls.pop(0) if offers_tools and self.calls else None
        events = api(call, self.answer, self.tokens)
        lines = [
            (f"event: {e['type']}\n" if "type" in e else "") + f"data: {json.dumps(e)}\n\n"
            for e in events
        ]
        return "text/event-stream", "".join(lines) + ("data: [DONE]\n\n" if api is chat else "")

    def context(self):
        """What the model was given last."""
        return strings({key: value for key, value in self.requests[-1].items() if key != "tools"})
