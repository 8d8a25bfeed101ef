"""What the prose says about a recording or a symptom. Recording anew may mean rewriting it."""

import pytest

from tests.notebooks.chapters import cells, chapter, output_text

CLAIMS = [  # chapter, text in the cell, text in its output
    (1, 'ask("What is 234 times 871?")', "206,954"),
    (1, "show(ask(question, system=job))", "123456"),
    (1, "order_book(3)", "TRK-48151"),
    (2, "bar_chart(", "vague: typed properly (of 4) = 1, typed loosely (of 8) = 0"),
    (2, "bar_chart(", "precise: typed properly (of 4) = 4, typed loosely (of 8) = 6"),
    (3, "about cats", "end_turn"),
    (3, "show(both)", "call 2"),
    (4, "fib = ", "blizzard"),
    (4, "show(forgetful)", "<tool_call>"),
    (5, "234 times 871", "203,814"),
    (5, "show(short)", "max_tokens"),
    (6, "run_catch_all)", "unavailab"),
    (7, "and what is 48 divided by 6", "call 2"),
    (8, "run_unchecked", "missing 1 required positional argument: 'operation'"),
    (9, "trusting", "'cancelled'"),
    (9, "approved=False", "'processing'"),
    (9, "approved=False", "still active"),
    (9, "the customer said no", "has been canceled"),
    (11, "wish = ", '"category": "urgency"'),
    (9, "fresh_shop.cancel_calls", "['2026-001234']"),
    (10, '{"max_iterations": 3}', "31 requests"),
    (10, '{"max_iterations": 3}', "3 requests, ends on tool_use"),
    (10, "def sent_back", "['celsius', 'sky']"),
    (10, "def sdk_runner", "23"),
    (10, "def sent_back", "tulip42"),
    (10, 'append_messages({"role"', "tool_use\n" * 4),
    (10, "generate_tool_call_response", "tool_use\nend_turn"),
    (12, "show(cut)", 'cancel_orders(customer_id="C1")'),
    (14, "symptom(lambda: read_answer", "no attribute 'text'"),
    (14, "answer_with(answer_calls", "without `tool_result` blocks"),
    (14, "answer_with(interrupt", "without `tool_result` blocks"),
    (14, "reports = ", "content cannot be empty"),
    (14, "assistant_turn(thought)", "Invalid `signature`"),
    (14, "odd_reply = ", "KeyError"),
    (14, "def persistent", "TooManyRounds"),
    (14, '"claude-opus-5-5"', "not supported for this model"),
    (14, "list(stream)", "JSONDecodeError"),
    (14, "busy = ", "529"),
    (15, "report.parts", "A denied cancellation"),
]


@pytest.mark.parametrize(("number", "in_cell", "in_output"), CLAIMS)
def test_the_output_bears_the_prose_out(number, in_cell, in_output):
    [cell] = [cell for cell in cells(chapter(number)) if in_cell in cell.source]
    assert in_output in output_text(cell)
