"""Splits a question into the things that it asks for, and finds the tool for each."""

import ast
import re
from collections.abc import Set
from dataclasses import dataclass, field
from difflib import get_close_matches

from ..source import Json
from .arguments import PATTERNS, QUOTED, Reading
from .arithmetic import NUMBER, formula
from .calculators import can_calculate
from .definitions import Tool
from .words import CURRENCY, LANGUAGES, UNIT, WORD, listed, meanings, stem, words

MAX_CLAUSES = 30
_TYPOGRAPHY = str.maketrans("−–‘’“”«»\xa0\u202f\0", '--\'\'""""   ')
_BREAK = re.compile(
    rf"(?i){QUOTED}|{PATTERNS['date']}|(?P<gap>(?:[!;\n—]|(?<!\S)(?<![-+*/x×÷] )\d\) (?![-+*/x×÷])|\?(?!\w+=)|,(?!\d)|(?<!\d),"
    r"|(?<!\b[sm]t)(?<!\bno)(?<!\b[a-z])\.(?!\S)|(?<!hundred)(?<!thousand) (?:and\b|&)"
    r"| (?:then|also|but|or|vs|versus|as well as|compared (?:to|with))\b| than(?! \d)| plus(?= (?:the|what|how|tell)))"
    r"(?:[\s,.?!]|\b(?:and|then|also)\b)*)"
)
_TAKES_LIST = re.compile(
    r"(?i)\b(add|added|sum|total|multiply|multiplied(?! by)|product|difference|quotient|divide)\b"
)
_REFUSED = re.compile(r"(?i)\b(?:don'?t|do not|never|no need to|not to) (?!know|have|remember)")
_CHAT = re.compile(
    r"(?i)\b(poem|haiku|story|joke|essay|explain|why|what causes|how do(?:es)? (?!you say)|"
    r"how can i|(?:what|which) tools|i (?:love|like|hate|enjoy))\b"
)
_SENTENCE = listed("who why what whats how when where tell write is are i you it do does can my")
_SENTENCE |= listed("answer reply respond keep be make say explain briefly that thats very so")
_GENERIC = meanings("find get look lookup check show fetch retrieve number")


@dataclass
class Ask:
    """One thing asked for: a sum, or a tool with the arguments that the text gives."""

    text: str
    tool: Tool | None = None
    arguments: Json = field(default_factory=dict)
    sum: ast.BinOp | None = None


def read_asks(question: str, tools: list[Tool], earlier: Ask | None = None) -> list[Ask]:
    """`earlier` is what a follow-up such as "and in Oslo?" carries on from."""
    question = _respelled(question.translate(_TYPOGRAPHY), tools)
    if earlier and earlier.tool and earlier.tool.missing(earlier.arguments):
        # The user was asked for a reference, and gives one: read the two turns as one.
        named = best_tool(question, tools)
        if re.search(r"@|\d{4}", question) and (not named or "email" in named.kinds):
            question, earlier = f"{earlier.text[-500:]}\n{question}", None
    harmless = [tool for tool in tools if not tool.verbs]
    ready = [tool for tool in harmless if _has_reference(tool, Reading(tool, question).arguments)]
    at_hand = {word for tool in ready if "email" in tool.kinds for word in tool.named}
    groups: list[tuple[Ask, list[str]]] = []
    loose: list[str] = []  # clauses that name no tool, and wait for one that does
    for clause in _clauses(question):
        tool = best_tool(clause, tools, at_hand)
        last, so_far = (groups[-1][0].tool, groups[-1][1]) if groups else (None, [])
        if last and _is_dictating(last, "".join(so_far), clause):
            so_far.append(clause)
        elif _REFUSED.search(clause) and tool and not tool.kinds & {"text", "boolean"}:
            continue
        elif (tree := formula(clause, "".join(loose))) and _is_for_calculator(
            tree, clause, tool, tools
        ):
            if tool and tool.kinds == {"place"}:
                groups.append((Ask(clause, tool), [clause]))
            loose = [] if NUMBER.search("".join(loose)) else loose
            groups.append((Ask(clause, sum=tree), []))
        elif tool and (tool is not last or _starts_anew(tool, clause, "".join(so_far))):
            groups.append((Ask(clause, tool), [*loose, clause]))
            loose = []
        else:
            (so_far if last else loose).append(clause)
    asks = []
    for ask, parts in groups:
        if (
            ask.tool
            and not ask.tool.verbs
            and ask.tool.missing(Reading(ask.tool, ask.text).arguments)
        ):
            ask.tool = best_tool("".join(parts), harmless, at_hand) or ask.tool
        asks += _each(ask.tool, parts) if ask.tool else [ask]
    return _follow_up(loose, earlier) + asks or _unnamed(loose, harmless)


def best_tool(clause: str, tools: list[Tool], at_hand: Set[str] = frozenset()) -> Tool | None:
    """The tool whose name, then description, shares most with the clause and can be filled.

    `at_hand` is what one look-up could supply, such as a customer when an address was given.
    """
    plain = re.sub(f"{QUOTED}|{PATTERNS['email']}", " ", clause)
    plain = re.sub(
        r"(?i)(^\W*|(?:please|you|and|then) )(?=(e-?mail|mail|text|message) (?!is))",
        " send ",
        plain,
    )
    spoken = set(
        words(re.sub(r"(?i)\b(the|an?|my|good|this|that) (book|transfer|change)\b", "", plain))
    )
    said = meanings(plain)
    stems = {stem(token) for token in re.findall(r"(?<!')[a-z]+|[$€£¥]", plain.lower())}
    chat = _CHAT.search(plain)
    best, best_score = None, float("-inf")
    for tool in tools:
        if tool.verbs and not tool.verbs & spoken:
            continue
        if chat and not meanings(chat[0]) & tool.named and not tool.kinds & {"text", "id"}:
            continue
        cues = 3 * len(said & tool.named - _GENERIC) + len(said & tool.described - _GENERIC)
        cues += 3 * bool(tool.verbs & spoken - listed("give make put new file note start change"))
        for kind, table in (("currency", CURRENCY), ("unit", UNIT)):
            choices = {stem(str(c).lower()) for p in tool.parameters for c in p.choices}
            measures = len(stems & table.keys()) * (
                kind in tool.kinds or bool(choices & table.keys())
            )
            cues += measures * (measures > 1 or cues > 0)
        cues += 3 * bool(
            "language" in tool.kinds and spoken & LANGUAGES and spoken & {"in", "into"}
        )
        if not cues and "find" not in said & tool.named:
            continue
        reading = Reading(tool, clause)
        if cues or _has_reference(tool, reading.arguments):
            score = cues + 0.5 * len(reading.arguments) + 0.2 * min(reading.sureness, 4)
            score -= sum(
                1.5 if meanings(p.name) & at_hand else 2 for p in tool.missing(reading.arguments)
            )
            score += 0.2 * len(said & tool.takes)
            score -= 0.7 * sum(
                not meanings(w) & (said | _GENERIC) for w in words(tool.name) if meanings(w)
            )
            best, best_score = (tool, score) if score > best_score else (best, best_score)
    return best


def _has_reference(tool: Tool, arguments: Json) -> bool:
    shaped = (p.name for p in tool.parameters if p.kind in ("email", "id", "file", "url"))
    values = (str(arguments.get(name, "")) for name in shaped)
    return any(re.search(r"\D|\d{5}", value) for value in values) and not tool.missing(arguments)


def _is_for_calculator(tree: ast.BinOp, clause: str, rival: Tool | None, tools: list[Tool]) -> bool:
    if (
        rival
        and rival.kinds != {"place"}
        and meanings(clause) & rival.named - meanings("times add calculate")
    ):
        if not can_calculate(tree, [rival]) and not rival.missing(Reading(rival, clause).arguments):
            return False
    return can_calculate(tree, tools)


def _clauses(question: str) -> list[str]:
    """Each clause starts with what parts it from the one before. "Add 2 and 3" stays whole."""
    cuts = [found.start() for found in _BREAK.finditer(question) if found["gap"]][:MAX_CLAUSES]
    clauses: list[str] = []
    for start, end in zip([0, *cuts], [*cuts, len(question)], strict=True):
        clause = question[start:end]
        goes_on = NUMBER.match(re.sub(r"(?i)^,? ?(and|&)? ?", "", clause))
        if goes_on and clauses and _TAKES_LIST.search(clauses[-1] + clause[:30]):
            if (
                not formula(clause)
                or not formula(clauses[-1] + " etc")
                and _TAKES_LIST.search(clauses[-1])
            ):
                clause = clauses.pop() + clause
        clauses.append(clause)
    return clauses


def _respelled(question: str, tools: list[Tool]) -> str:
    """Mends a slip in a word of a tool's name, as in "wether"."""
    known = [word for tool in tools for word in words(tool.name) if len(word) > 4][:100]
    known += ["temperature", "multiply", "multiplied", "subtract", "divided"]

    def mend(found: re.Match[str]) -> str:
        word = found[0].lower()
        for right in get_close_matches(word, known, 1, 0.85) if len(word) > 4 else []:
            if right[0] == word[0] and right[:-1] not in word and word not in right + " whether":
                return right
        return found[0]

    return WORD.sub(mend, question)


def _is_dictating(tool: Tool, so_far: str, clause: str) -> bool:
    """Whether the clause goes on with a list of numbers, or a message after "saying"."""
    if "array" in tool.kinds:
        return bool(re.match(r",? (and )?-?\d", clause)) and not formula(clause)
    opened = "text" in tool.kinds and re.search(r"""(?i)(saying|says|\w:) [^"']""", so_far)
    return bool(opened) and not re.match(r"(?i)\W*(and )?(then|also|what)", clause)


def _starts_anew(tool: Tool, clause: str, so_far: str) -> bool:
    """Whether a tool that takes free text or a list is being asked for a second time."""
    if not tool.kinds & {"text", "title", "array"}:
        return False
    again = meanings(" ".join(words(clause)[:3])) & (tool.named | meanings(" ".join(tool.verbs)))
    return bool(again) and not any(
        tool.missing(Reading(tool, t).arguments) for t in (clause, so_far)
    )


def _is_bare(clause: str) -> bool:
    """Whether a clause is a fragment, such as "and in Oslo", and no sentence of its own."""
    said = words(
        re.sub(
            r"(?i)\b(what|how) about|\b(i meant?|it'?s|it is|i'?m|(how |what )?is it (\w+ ){0,2}in)\b",
            "",
            clause,
        )
    )
    return len(said) <= 7 and not _SENTENCE.intersection(said)


def _each(tool: Tool, clauses: list[str], bare: bool = False) -> list[Ask]:
    """One ask for each value in a list such as "Oslo, Lima and Prague"."""
    whole = "".join(clauses)
    shared = Reading(tool, whole, bare).arguments
    if "array" in tool.kinds or tool.kinds & {"text", "title"} and "language" not in tool.kinds:
        return [Ask(whole, tool, shared)]
    pairs = len(tool.kinds) < len(tool.parameters)  # such as an origin and a destination
    rows: list[Json] = [{}]
    text, started = "", bare
    for i, clause in enumerate(clauses):
        cued = best_tool(clause, [tool])
        listing = any(re.match(r"(?i),? (and|&|or|vs)", later) for later in clauses[i + 1 : i + 3])
        short = _is_bare(clause) and (bare or listing and not cued or bool(rows[-1]))
        own = Reading(tool, clause, short).arguments
        if not cued:
            own = {
                p.name: own[p.name] for p in tool.parameters if p.name in own and p.kind != "text"
            }
        text += clause
        if all(rows[-1].get(name, value) == value for name, value in own.items()):
            rows[-1] |= own
        elif pairs and len(rows) == 1 and tool.missing(rows[0]):
            rows[0] = Reading(tool, text, bare).arguments
        elif cued and not started and not re.match(r"(?i),? (and|&|or|vs)", clause):
            rows = [own]  # what came before was an aside, as in "Hey Sam, ..."
        elif cued or short and not _is_region(tool, clauses, i):
            rows.append(own)
        started = started or bool(cued)
    if len(rows) == 1 and (pairs or "text" in tool.kinds):
        return [Ask(whole, tool, rows[0] | shared)]
    return [Ask(whole, tool, shared := shared | row) for row in rows]


def _is_region(tool: Tool, clauses: list[str], i: int) -> bool:
    """Whether the clause is the second half of "Paris, France", and not the next in a list."""
    joints = "".join(
        "&" if re.match(r",? (and|&|or)", clause) else "," if clause[0] == "," else "."
        for clause in clauses
        if meanings(clause)
    )
    i = sum(bool(meanings(clause)) for clause in clauses[:i])
    alone = joints[i : i + 1] == "," and not re.match(",,|,&(?!,)", joints[i:])
    return "place" in tool.kinds and alone and not (i > 1 and joints[i - 1] == ",")


def _follow_up(clauses: list[str], earlier: Ask | None) -> list[Ask]:
    if not earlier or not (tool := earlier.tool):
        return []
    waiting = bool(tool.missing(earlier.arguments))
    clauses = [clause for clause in clauses if waiting or _is_bare(clause)]
    asks = _each(tool, clauses, bare=all(map(_is_bare, clauses)))
    text = earlier.text if waiting else ""
    return [Ask(text + a.text, tool, earlier.arguments | a.arguments) for a in asks if a.arguments]


def _unnamed(clauses: list[str], harmless: list[Tool]) -> list[Ask]:
    """With no tool named: one that takes the address or reference given, or else a search."""
    question = "".join(clauses)
    if named := best_tool(question, harmless):
        return _each(named, [question])
    for tool in harmless:
        symbol = "ticker" in tool.kinds and re.search(r"[a-z] \$?[A-Z]{3,5}\b", question)
        if symbol or _has_reference(tool, Reading(tool, question).arguments):
            return _each(tool, clauses)
    if re.match(r"(?i)\W*(who|what|when|where|which|how|find|look)", question):
        for tool in harmless:
            searches = "search" in tool.vocabulary and "text" in tool.kinds
            if searches and meanings(question) and "you" not in words(question)[:4]:
                return _each(tool, [question])
    return []
