"""For each exercise, a right answer that is written differently from the solution."""

RIGHT = """
def to_fahrenheit(c):
    return 32 + 1.8 * c

def follow_up(*texts):
    roles = ["user", "assistant", "user"]
    return [{"role": r, "content": [{"type": "text", "text": t}]} for r, t in zip(roles, texts)]

def tokens_for(client, question):
    messages = [{"role": "user", "content": question}]
    usage = client.messages.create(model=MODEL, max_tokens=9, messages=messages).usage
    return sum([usage.output_tokens, usage.input_tokens])

from tutorial_helpers.world import CALCULATOR_TOOL as calculator_tool

forecast_tool = dict(
    name="get_forecast", description="Tell what the weather will be.",
    input_schema=dict(type="object", required=["city"], additionalProperties=False, properties=dict(
        days=dict(type="integer", minimum=1, description="How far"),
        city=dict(type="string", description="Where"))))

def cities_asked(reply):
    return [b.input["city"] for b in reply.content if getattr(b, "name", "") == "get_weather"]

def status_line(reply):
    names = [call.name for call in calls_in(reply)]
    return f"Running {', '.join(names)}" if names else text_of(reply)

def results_turn(reply):
    return dict(role="user", content=[
        dict(type="tool_result", tool_use_id=c.id,
             content=[dict(type="text", text=get_weather(c.input["city"]))])
        for c in reversed(calls_in(reply))])

def round_trip(client, question):
    return run_loop(client, question, [WEATHER_TOOL],
                    lambda call: result_for(call, get_weather(call.input["city"])))

def calculator_loop(client, question):
    history, rounds = [{"role": "user", "content": question}], 0
    while rounds < 8:
        rounds += 1
        reply = client.messages.create(
            model=MODEL, max_tokens=500, tools=[CALCULATOR_TOOL], messages=history)
        if reply.stop_reason == "end_turn":
            return text_of(reply)
        if reply.stop_reason != "tool_use":
            raise RuntimeError(reply.stop_reason)
        history.append(reply.to_param())
        for call in calls_in(reply):
            result = result_for(call, f"= {calculator(**call.input)}")
            history.append({"role": "user", "content": [result]})
    raise RuntimeError("gave up")

def ask_weather(client, question):
    def run(call):
        city = call.input["city"]
        if city in WEATHER:
            return result_for(call, f"{city}: {WEATHER[city]}")
        return error_for(call, f"I do not know {city}")
    return run_loop(client, question, [WEATHER_TOOL], run)

def safe_calculator(call):
    if call.input["operation"] not in ("add", "subtract", "multiply", "divide"):
        return error_for(call, "Only add/subtract/multiply/divide exist")
    if call.input["operation"] == "divide" and call.input["b"] == 0:
        return error_for(call, "b must not be 0")
    return result_for(call, f"{calculator(**call.input):g}")

def run_lookup(call, fetch):
    try:
        report = fetch(call.input["city"])
    except OSError as error:
        return error_for(call, type(error).__name__)
    return result_for(call, "Unknown city" if report is None else f"It is {report}")

def two_tools(client, question):
    tools = [Tool(**CALCULATOR_TOOL, handler=calculator), Tool(**WEATHER_TOOL, handler=get_weather)]
    return Chat(client, tools=tools).send(question).text

convert_tool = dict(
    name="convert_temperature", description="Turn Celsius into something else.",
    input_schema=dict(type="object", required=["to", "celsius"], properties=dict(
        to=dict(enum=["kelvin", "fahrenheit"], description="Target"),
        celsius=dict(type="number", description="Source"))))

def two_numbers(arguments):
    class Pair(BaseModel, strict=True, allow_inf_nan=False):
        a: float
        b: float
    try:
        pair = Pair.model_validate(arguments)
    except ValidationError as error:
        raise ToolError(describe(error))
    return pair.a, pair.b

def delete_note(folder, name):
    notes = {path.name: path for path in folder.glob("*.txt") if path.is_file()}
    if name not in notes:
        raise ToolError("No such note.")
    notes[name].unlink()

def orders_for_item(db, item):
    query = "SELECT order_number FROM orders WHERE item = :item"
    return [number for (number,) in db.execute(query, {"item": item}).fetchall()]

def read_own_order(shop, customer_id, order_number):
    if order_number not in [o["order_number"] for o in shop.list_orders(customer_id)]:
        raise ToolError(f"You have no order {order_number}.")
    order = shop.find_order(order_number)
    order.pop("note", None)
    return order

def gate_calls(calls, run, approve):
    allowed = [call.name != "cancel_order" or approve(call) for call in calls]
    return [run(c) if ok else error_for(c, "Denied") for c, ok in zip(calls, allowed)]

def stock_tool(stock):
    class Item(BaseModel):
        item: Literal[tuple(stock)]
    return Tool("check_stock", "Count an item.", Item, lambda item: stock[item])

def send_and_settle(chat, text, settle):
    reply = chat.send(text)
    for call in reply.pending:
        chat.add_tool_result(call, settle(call))
    return send_and_settle(chat, None, settle) if reply.pending else reply.text

class Review(BaseModel):
    item: Optional[str] = Field(..., description="What")
    stars: Literal[1, 2, 3, 4, 5] = Field(description="How good")
    mood: Literal["unhappy", "mixed", "happy"] = Field(description="Feeling")

def data_or_none(client, text, schema):
    reply = client.messages.create(model=MODEL, max_tokens=99, output_config=output_config(schema),
                                   messages=[{"role": "user", "content": text}])
    with suppress(IncompleteReply):
        return read_data(reply, schema)

def visible_text(events):
    return "".join(getattr(getattr(event, "delta", None), "text", "") for event in events)

def finished_calls(events):
    if not any(e.type == "message_delta" and e.delta.stop_reason in ("tool_use", "end_turn")
               for e in events):
        raise IncompleteReply
    starts = [e for e in events
              if e.type == "content_block_start" and e.content_block.type == "tool_use"]
    return [(s.content_block.name, json.loads("".join(
        e.delta.partial_json for e in events
        if e.type == "content_block_delta" and e.index == s.index) or "{}")) for s in starts]

def responses_output(result):
    text = f"ERROR ({result['content']})" if result.get("is_error") else result["content"]
    return dict(output=text, call_id=result["tool_use_id"], type="function_call_output")

def gemini_calls(reply):
    found = []
    for part in reply["candidates"][0]["content"]["parts"]:
        if call := part.get("functionCall"):
            found.append((call["name"], call.get("args") or {}))
    return found

def read_answer(reply):
    return "".join(getattr(block, "text", "") for block in reply.content)

def answer_calls(reply):
    return {"role": "user",
            "content": [result_for(c, get_weather(c.input["city"])) for c in calls_in(reply)]}

def interrupt(reply, text):
    content = [result_for(call, "Not run") for call in calls_in(reply)]
    return {"role": "user", "content": content + [{"type": "text", "text": text}]}

def report_outage(call, error):
    return error_for(call, str(error))

def assistant_turn(reply):
    return {"role": "assistant", "content": [block.model_dump() for block in reply.content]}

def cities_to_look_up(reply):
    if reply.stop_reason != "tool_use":
        raise IncompleteReply(reply.stop_reason)
    return [call.input["city"] for call in calls_in(reply)]

def look_up(call, table):
    city = call.input["city"]
    return result_for(call, table[city]) if city in table else result_for(call, "Never heard of it")

def weather_request(model, question):
    return dict(model=model, max_tokens=99, tools=[WEATHER_TOOL], system="Use the tool.",
                messages=[{"role": "user", "content": question}])

def streamed_arguments(events):
    text = "".join(e.delta.partial_json for e in events if e.type == "content_block_delta")
    return json.loads(text) if text else {}

def with_retries(send, attempts=3):
    try:
        return send()
    except anthropic.APIStatusError as error:
        if attempts == 1 or error.status_code not in (429, 500, 529):
            raise
        return with_retries(send, attempts - 1)

def support(client, shop, customer_id, question, approve):
    asked = []
    def mine(order_number):
        if order_number not in [o["order_number"] for o in shop.list_orders(customer_id)]:
            raise ToolError("Not one of yours.")
        return {**shop.find_order(order_number), "note": None}
    def cancel(order_number):
        mine(order_number)
        asked.append(order_number)
        if len(asked) > 3 or not approve(SimpleNamespace(input={"order_number": order_number})):
            raise ToolError("Declined.")
        return shop.cancel_order(order_number)
    tools = [Tool(**FIND_ORDER, handler=mine), Tool(**CANCEL_ORDER, handler=cancel),
             Tool("list_orders", "", {"type": "object"}, lambda **_: shop.list_orders(customer_id))]
    chat = Chat(client, tools=tools, catch_errors=True, max_rounds=6)
    try:
        return {"answer": chat.send(question).text, "ticket": None}
    except (TooManyRounds, IncompleteReply):
        return {"answer": None, "ticket": chat.send("A ticket, please.", schema=Ticket).data}

def test_weather_agent(agent):
    def parrot(request):
        last = request["messages"][-1]["content"]
        return turn(tool_use("get_weather", city="Lima") if type(last) is str else str(last))
    assert "foggy" in agent(FakeAPI(Scripted(parrot)).sdk_client(), "Lima?")
"""

IMPORTS = """
import json
from contextlib import suppress
from types import SimpleNamespace
from typing import Literal, Optional
import anthropic
from pydantic import BaseModel, Field, ValidationError
from tutorial_helpers import *
from tutorial_helpers.exercises.ch15_capstone import Ticket
from tutorial_helpers.taught import *
from tutorial_helpers.taught.structured import output_config, read_data
from tutorial_helpers.taught.validation import describe
from tutorial_helpers.world import *
"""
