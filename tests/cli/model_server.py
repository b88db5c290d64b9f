"""A scripted model on loopback, behind the APIs of Anthropic, OpenAI and Google."""

import json
from dataclasses import dataclass

from services import LoopbackServer, QuietHandler

USAGE = {"input_tokens": 1, "output_tokens": 1}


@dataclass
class Call:
    tool: str
    arguments: dict


def message(turn, number):
    is_call = isinstance(turn, Call)
    block = (
        {"type": "tool_use", "id": f"toolu_{number}", "name": turn.tool, "input": turn.arguments}
        if is_call
        else {"type": "text", "text": turn}
    )
    return {
        "id": f"msg_{number}",
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": [block],
        "stop_reason": "tool_use" if is_call else "end_turn",
        "stop_sequence": None,
        "usage": USAGE,
    }


def message_events(turn, number):
    whole = message(turn, number)
    [block] = whole["content"]
    if isinstance(turn, Call):
        start = block | {"input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(turn.arguments)}
    else:
        start, delta = block | {"text": ""}, {"type": "text_delta", "text": turn}
    return [
        {"type": "message_start", "message": whole | {"content": [], "stop_reason": None}},
        {"type": "content_block_start", "index": 0, "content_block": start},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": whole["stop_reason"]}, "usage": USAGE},
        {"type": "message_stop"},
    ]


def response_events(turn, number):
    if isinstance(turn, Call):
        item = {"type": "function_call", "call_id": f"call_{number}", "name": turn.tool}
        item["arguments"] = json.dumps(turn.arguments)
    else:
        item = {"type": "message", "role": "assistant"}
        item["content"] = [{"type": "output_text", "text": turn}]
    response = {"id": f"resp_{number}", "usage": USAGE | {"total_tokens": 2}}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item | {"id": f"item_{number}"}},
        {"type": "response.completed", "response": response},
    ]


def generated_content(turn):
    part = (
        {"functionCall": {"name": turn.tool, "args": turn.arguments}}
        if isinstance(turn, Call)
        else {"text": turn}
    )
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return json.dumps({"candidates": [candidate]})


class Handler(QuietHandler):
    def do_GET(self):
        # Codex tries a WebSocket first, and this status tells it not to try again.
        self.send_error(426)

    def do_POST(self):
        request = json.loads(self.read_body())
        for name in "x-api-key", "x-goog-api-key", "Authorization":
            self.server.keys |= {each.split()[-1] for each in self.headers.get_all(name, [])}
        turn, number = self.server.take_turn(request)
        if ":streamGenerateContent" in self.path:
            kind, body = "text/event-stream", f"data: {generated_content(turn)}\n\n"
        elif ":generateContent" in self.path:
            kind, body = "application/json", generated_content(turn)
        elif request.get("stream"):
            events = (response_events if "/responses" in self.path else message_events)(
                turn, number
            )
            kind = "text/event-stream"
            body = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
        else:
            kind, body = "application/json", json.dumps(message(turn, number))
        self.reply(body.encode(), Content_Type=kind)


class ModelServer(LoopbackServer):
    """Answers with the turns of `script` in order: each is a Call, or the text that ends a reply."""

    KEY = "not-a-real-key-" + "7c41d09e"

    def __init__(self, *script, authority=None):
        super().__init__(Handler, authority)
        self.script, self.requests, self.keys = list(script), [], set()
        self.authority = authority

    def take_turn(self, request):
        # A request that offers no tools is a client's side errand, such as naming the chat.
        if not request.get("tools"):
            return "aside", 0
        self.requests.append(request)
        return self.script.pop(0) if self.script else "The script is over.", len(self.requests)

    def heard(self, index=-1):
        return json.dumps(self.requests[index])
