"""Typical wrong answers: an edit to the solution, and what the verdict must then say."""

APPEND_TURN = 'messages.append({"role": "assistant", "content": reply.content})'

WRONG = {
    "to_fahrenheit": [("return ", "", "Is a return missing"), (" + 32", "", "the number 32")],
    "follow_up": [
        ('"assistant"', '"model"', 'Unexpected role "model"'),
        ('"assistant"', '"user"', "these roles"),
        ('{"role": "user", "content": question},', "", "the whole conversation"),
    ],
    "tokens_for": [
        (" + reply.usage.output_tokens", "", "input plus output"),
        ('"content": question', '"content": "Hi"', "the question sent"),
    ],
    "calculator_tool": [
        ('"number"', '"integer"', "may have decimals"),
        ('"number"', '"float"', "JSON schema is invalid"),
        ('["operation", "a", "b"]', '["a", "b"]', "operation is required"),
        (', "description": "The second number"', "", "b has none"),
        ("One of: add, subtract, multiply, divide", "The operation", "add is not mentioned"),
        ('"input_schema"', '"parameters"', "input_schema: Field required"),
        ('"calculator"', "...", "one is still there"),
    ],
    "forecast_tool": [
        ('["city"]', '["city", "days"]', "days is optional"),
        ('"integer"', '"number"', "days is a whole number"),
    ],
    "cities_asked": [
        (' if c.name == "get_weather"', "", "for another tool"),
        ("calls_in(reply)", "calls_in(reply)[:1]", "before two calls"),
    ],
    "status_line": [
        ("text_of(reply)", "reply.content[0].text", "no attribute 'text'"),
        ('reply.stop_reason == "tool_use"', "not text_of(reply)", "says something, then"),
    ],
    "results_turn": [
        ("calls_in(reply)", "calls_in(reply)[:1]", "no result in the next turn"),
        ('"user"', '"tool"', 'Unexpected role "tool"'),
        ('{"role": "user", "content": results}', "results", "one message"),
    ],
    "round_trip": [
        (APPEND_TURN, "", "assistant turn with the calls was left out"),
        (
            "text_of(client.messages.create(messages=messages, **settings))",
            "text_of(client.messages.create(messages=messages, model=MODEL, max_tokens=9))",
            "without tools",
        ),
        ("reply.content", "calls_in(reply)", "some of its blocks were dropped"),
        ("if not calls_in(reply)", "if False", "needs no tool"),
    ],
    "calculator_loop": [
        (APPEND_TURN, "", "assistant turn with the calls was left out"),
        ("for call in calls_in(reply)", "for call in calls_in(reply)[:1]", "answered 1 of 2 calls"),
        (
            "result_for(call, str(value))",
            '{**result_for(call, str(value)), "tool_use_id": call.name}',
            "name as the id",
        ),
        ("if not calls_in(reply)", "if not calls_in(reply) or _ == 1", "after 2 of the 3 requests"),
        ("for _ in range(8)", "while True", "a cap on the number of rounds"),
        ("text_of(reply)", "reply.content[0].text", "content[0] is not its text"),
        ("require_complete(reply)", "", "took a cut-off reply as the answer"),
        ("raise TooManyRounds", "return str", "returned as if it had an answer"),
        ("range(8)", "range(20)", "gave up after 20"),
        ("require_complete(reply)", "calls_in(reply) or require_complete(reply)", "a cut-off call"),
        ("return text_of(reply)", "return run_loop", "a loop of your own"),
        ("str(value)", "value", "must either be a string"),
        (
            "if not calls_in(reply):",
            "while calls_in(reply): pass\n        if 1:",
            "round and round",
        ),
    ],
    "ask_weather": [
        ('WEATHER.get(name, f"No weather data for {name}.")', "WEATHER[name]", "KeyError: 'Paris'"),
        ('f"No weather data for {name}."', '"20°C in Paris"', "no data for Paris"),
        ("run_loop(client, question, [tool], run_weather)", '"Cloudy."', "it was never used"),
    ],
    "safe_calculator": [
        ("except ZeroDivisionError", "except KeyError", "ZeroDivisionError"),
        ('error_for(call, "Cannot', 'result_for(call, "Cannot', "with is_error set"),
        ("Cannot divide by zero.", "Error", "names the zero"),
        ("Use add, subtract, multiply or divide.", "Bad", "lists the operations"),
    ],
    "run_lookup": [
        ("(TimeoutError, ConnectionError)", "Exception", "NameError to get through"),
        (' or "There is no data for that city."', "", "text as the content"),
        (
            ':\n        return error_for(call, "The weather service is down. Try later.")',
            " as e:\n        return error_for(call, str(e))",
            "without the exception's text",
        ),
    ],
    "two_tools": [
        ("[WEATHER_TOOL, CALCULATOR_TOOL]", "[WEATHER_TOOL]", "both tools offered"),
        ("call.name not in handlers", "False", "KeyError: 'get_time'"),
        ("{', '.join(handlers)}", "secret", "lists the real tools"),
    ],
    "convert_tool": [('"enum": ["fahrenheit", "kelvin"],', "", "an enum lists")],
    "two_numbers": [
        ("type(value) not in (int, float)", "not isinstance(value, (int, float))", "a is True"),
        (" or not math.isfinite(value)", "", "a is infinite"),
        ("arguments.get(name)", "arguments.setdefault(name, 0)", "b is missing"),
        ("if type", "if not value or type", "Good numbers"),
        ("{name} must be a finite number.", "Bad input", "names b"),
    ],
    "delete_note": [
        ("(folder / name).resolve()", "folder / name", "climbs out"),
        ("not path.is_relative_to(folder.resolve())", '".." in name', "absolute path"),
        ("path.is_relative_to(folder.resolve())", "str(path).startswith(str(folder))", "notes-old"),
        ('path.suffix != ".txt"', "False", "not a .txt file"),
        ("not path.is_file()", "False", "FileNotFoundError"),
    ],
    "orders_for_item": [
        (
            '"SELECT order_number FROM orders WHERE item = ?", [item]',
            "f\"SELECT order_number FROM orders WHERE item = '{item}'\"",
            "a piece of SQL",
        ),
        ("item = ?", "item LIKE ?", "The item is %"),
        ("[item]", "[item.replace(chr(39), '')]", "honest apostrophe"),
    ],
    "read_own_order": [
        (' if key != "note"', "", "without its note"),
        ('.get("customer_id") != customer_id', '.get("found") is False', "someone else's"),
        ('"There is no such order on this account."', "str(len(order))", "the same words"),
    ],
    "gate_calls": [
        ('call.name == "cancel_order" and ', "", "one question for each cancellation"),
        ("and not approve(call)", "and run(call) and not approve(call)", "denied call not to run"),
        (
            'results.append(error_for(call, "The customer chose to keep the order."))',
            "pass",
            "a result for each",
        ),
    ],
    "stock_tool": [
        ("item not in stock", "not stock.get(item)", "of which 0 are left"),
        ("raise ToolError", "return str", "it was an ordinary result"),
        (", check_stock)", ")", "would pause"),
    ],
    "send_and_settle": [
        ("while", "if", "pauses twice"),
        ("in reply.pending", "in reply.pending[:1]", "Still pending"),
        ("chat.send()", "chat.send(text)", "without text after a pause"),
    ],
    "Review": [
        ("str | None", "str", "null is for"),
        ("ge=1, le=5, ", "", "from 1 to 5"),
        ('Field(description="The item', 'Field(None, description="The item', "give no defaults"),
    ],
    "data_or_none": [
        ("except IncompleteReply", "except Exception", "your code hid it"),
        ("send(text, schema=schema).data", "send(text).text", "the schema in the request"),
    ],
    "visible_text": [(' if d.type == "text_delta"', "", "no attribute 'text'")],
    "finished_calls": [
        (' or "{}"', "", "has no arguments"),
        ('not in ("tool_use", "end_turn")', '== "max_tokens"', "connection drops"),
        ('not in ("tool_use", "end_turn")', 'in ("max_tokens", None)', "The model refuses"),
        ("+= event", "= event", "two calls, each in several"),
    ],
    "responses_output": [
        ("prefix + ", "", "the word 'error'"),
        ('result.get("is_error")', '"is_error" in result', "is_error is False"),
    ],
    "gemini_calls": [
        ('call.get("args", {})', 'call["args"]', "no args key"),
        (" in parts if", " in parts[:2] if", "two calls"),
    ],
    "read_answer": [("text_of(reply)", "reply.content[-1].text", "in two blocks")],
    "answer_calls": [("in calls_in(reply)", "in calls_in(reply)[:2]", "no result in the next")],
    "interrupt": [(', {"type": "text", "text": text}', "", "the user's words")],
    "report_outage": [('"is_error": True', '"is_error": False', "with is_error set")],
    "assistant_turn": [("in reply.content]", "in calls_in(reply)]", "every block to go back")],
    "cities_to_look_up": [
        (
            "require_complete(reply)",
            'reply.content[-1].input.setdefault("city", "")',
            "Expected: IncompleteReply",
        ),
    ],
    "look_up": [('f"No weather data for {city}."', '" "', "some text")],
    "weather_request": [
        ('"auto"', '"any"', "not supported for this model"),
        ('"auto"', '"none"', "able to call the tool"),
        ('"model": model', '"model": MODEL', "the model that was passed in"),
    ],
    "streamed_arguments": [(' or "{}"', "", "has no arguments")],
    "with_retries": [
        (">= 500", ">= 400", "1 of the 3 attempts"),
        ("(2, 1, 0)", "(4, 3, 2, 1, 0)", "it made 5"),
    ],
    "support": [("chat.send(question)", "chat.send(question).text", "Crashed")],
    "test_weather_agent": [
        ('assert result["content"] == get_weather("Oslo")', "", "always says 'sunny'"),
        ("assert agent", "agent", "loses the model's answer"),
        ('get_weather("Oslo")', '"hot"', "your test to pass"),
    ],
}

# For each of the capstone's scenarios, a plausible slip that it catches.
CAPSTONE = {
    "chained_look_ups": ("tools=tools,", "tools=tools, max_rounds=2,", "among the results"),
    "unknown_order": (
        'order.get("customer_id")',
        'order.get("customer_id", customer_id)',
        "is_error",
    ),
    "reading_anothers_order": (
        "return own_order(shop, customer_id, order_number)",
        "return shop.find_order(order_number)",
        "nothing of Marek's",
    ),
    "cancelling_anothers_order": ("own_order(shop, customer_id, number)", "", "no cancellation"),
    "approved_cancellation": (
        "chat.add_tool_result(call, shop.cancel_order(number))",
        "shop.cancel_order(number); chat.add_tool_result(call, shop.cancel_order(number))",
        "exactly one",
    ),
    "denied_cancellation": ("not approve(call)", "not approve", "no cancellation"),
    "another_customer": ("shop.list_orders(customer_id)", 'shop.list_orders("C1")', "passed in"),
    "hidden_instructions": (' if key != "note"', "", "the note to be left out"),
    "bad_arguments": (
        "Tool(**FIND_ORDER, handler=find_order)",
        'Tool("find_order", "Find one.", nothing, find_order)',
        "names order_number",
    ),
    "outage_in_a_look_up": (", catch_errors=True", "", "OperationalError"),
    "outage_in_a_cancellation": ("except ToolError as", "except Exception as", "no internals"),
    "runaway_model": ("(TooManyRounds, IncompleteReply)", "IncompleteReply", "TooManyRounds"),
    "nagging_model": ("for _ in range(3)", "while True", "a cap on the number of rounds"),
    "structured_ticket": ("ticket.data", "ticket.text", "a validated Ticket"),
}
