"""Splits a question into the things that it asks for, and finds the tool for each."""

import ast
import re
from dataclasses import dataclass, field
from difflib import get_close_matches

from ..source import Json
from .arguments import PATTERNS, QUOTED, Reading
from .arithmetic import NUMBER, formula
from .calculators import can_calculate
from .definitions import Tool
from .words import ACTIONS, CURRENCY, UNIT, WORD, listed, meanings, stem, words

MAX_CLAUSES = 40
_TYPOGRAPHY = str.maketrans("−–‘’“”«»\xa0\u202f\0", '--\'\'""""   ')
_BREAK = re.compile(
    rf"{QUOTED}|(?P<gap>(?:[?!;\n—]|,(?!\d)|(?<!\d),|(?<!\bst)(?<!\bno)(?<!\b\w)\.(?!\S)|(?<=\d)\.(?!\S)"
    r"|(?<!hundred)(?<!thousand) (?:and|&)\b| (?:then|also|but|or|vs|versus|than|as well as)\b"
    r"| plus(?= (?:the|what|how|tell)))(?:[\s,.?!]|\b(?:and|then|also)\b)*)",
    re.IGNORECASE,
)
_OPEN_LIST = re.compile(
    r"(?i)\b(add|sum|total|multiply|product|difference|quotient|divide)\b[^+*/]*"
)
_SENTENCE = listed("who why what how when where tell write is are i you it do does can my")
_REFUSED = re.compile(r"(?i)\b(don'?t|do not|never|no need to|without) (?!know|have|remember)")
_CHAT = re.compile(
    r"(?i)\b(poem|haiku|story|joke|essay|explain|why|what causes|how do(?:es)? (?!you say)|"
    r"how can i|(?:what|which) tools|i (?:love|like|hate|enjoy))\b"
)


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
    groups: list[tuple[Ask, list[str]]] = []
    loose: list[str] = []  # clauses that name no tool, before the first that does
    for clause in _clauses(question):
        tool = best_tool(clause, tools)
        last = groups[-1][0].tool if groups else None
        if last and _is_dictating(last, "".join(groups[-1][1]), clause):
            groups[-1][1].append(clause)
        elif _REFUSED.search(clause) and tool and not tool.kinds & {"text", "boolean"}:
            loose.append(_REFUSED.split(clause)[0])
        elif (tree := formula(clause)) and can_calculate(tree, tools) and not _fits(tool, clause):
            groups.append((Ask(clause, sum=tree), []))
        elif tool and (tool is not last or _stands_alone(tool, clause, groups[-1][1])):
            groups.append((Ask(clause, tool), [*loose, clause]))
            loose = []
        else:
            (groups[-1][1] if last else loose).append(clause)
    asks = [a for ask, clauses in groups for a in (_each(ask.tool, clauses) if ask.tool else [ask])]
    return asks or _follow_up(loose, earlier) or _by_shape("".join(loose), tools)


def best_tool(clause: str, tools: list[Tool]) -> Tool | None:
    """The tool whose name, then description, shares most with the clause and can be filled."""
    plain = re.sub(f"{QUOTED}|{PATTERNS['email']}", " ", clause)
    plain = (
        re.sub(
            r"(?i)^\W*(?:please |(?:can|could) you )*(?=e-?mail|mail|text|message)", "send ", plain
        )
        if re.search(r"(?i)mail(?! is|:| add)|text|message", plain)
        else plain
    )
    said, spoken = meanings(plain) - {"find"}, set(words(plain))
    stems = {stem(token) for token in re.findall(r"[a-z]{2,}|[$€£¥]", plain.lower())}
    measures = {"currency": stems & CURRENCY.keys(), "unit": stems & UNIT.keys()}
    best, best_score = None, 0.0
    for tool in tools:
        if tool.verbs and not tool.verbs & spoken:
            continue
        chat = _CHAT.search(plain)
        if chat and not meanings(chat[0]) & tool.named and not tool.kinds & {"text", "id"}:
            continue
        score = 3.0 * len((said & tool.named) - _GENERIC) + len((said & tool.described) - _GENERIC)
        score += 3 * bool(tool.verbs & spoken & _STRONG)
        if "convert" in tool.vocabulary or "rat" in tool.named:
            score += sum(2 * len(found) for kind, found in measures.items() if _takes(tool, kind))
        if score:
            arguments = Reading(tool, clause).arguments
            score += (
                len(arguments) - 2 * len(tool.missing(arguments)) + 0.1 * len(said & tool.takes)
            )
            score = max(score + 10 - 0.1 * len(tool.named - said), 0.1)
        if score > best_score:
            best, best_score = tool, score
    return best


_GENERIC = meanings("find get look lookup check show fetch retrieve number")
_STRONG = (ACTIONS[0] | ACTIONS[2] | {"send", "transfer", "pay", "wire", "remind", "add"}) - {"rid"}


def _takes(tool: Tool, kind: str) -> bool:
    table = CURRENCY if kind == "currency" else UNIT
    choices = (stem(str(c).lower()) for p in tool.parameters for c in p.choices)
    return kind in tool.kinds or any(choice in table for choice in choices)


def _fits(tool: Tool | None, clause: str) -> bool:
    """Whether a clause with a sum in it is better left to a tool that is no calculator."""
    if not tool or not meanings(clause) & tool.named - meanings("times add calculate"):
        return False
    is_calculator = any(can_calculate(t, [tool]) for t in [formula(clause)] if t)
    return not is_calculator and not tool.missing(Reading(tool, clause).arguments)


def _clauses(question: str) -> list[str]:
    """Each clause starts with the words or marks that part it from the one before."""
    cuts = [found.start() for found in _BREAK.finditer(question) if found["gap"]][:MAX_CLAUSES]
    clauses: list[str] = []
    for start, end in zip([0, *cuts], [*cuts, len(question)], strict=True):
        clause = question[start:end]
        rest = re.sub(r"(?i)^(\W|and\b)*?(?=[-\d]|\b(?!and)\w)", "", clause)
        if clauses and _OPEN_LIST.search(clauses[-1]) and (first := NUMBER.match(rest)):
            if (
                not formula(clauses[-1].lstrip(" ,") + " x")
                or not words(rest[first.end() :])
                and (not formula(rest))
            ):
                clauses[-1] += clause
                continue
        clauses.append(clause)
    return clauses


def _respelled(question: str, tools: list[Tool]) -> str:
    """Mends a slip in a word of a tool's name, as in "wether"."""
    known = [w for tool in tools for w in words(tool.name) if len(w) > 4][:200]
    known += ["temperature", "multiply", "multiplied", "subtract", "divided"]

    def mend(found: re.Match[str]) -> str:
        word = found[0].lower()
        close = get_close_matches(word, known, 1, 0.85) if len(word) > 4 else []
        slip = close and close[0][0] == word[0] and close[0][:-1] not in word and word != "whether"
        return close[0] if slip and word not in close[0] else found[0]

    return WORD.sub(mend, question).replace("e-mail", "email").replace("E-mail", "Email")


def _is_dictating(tool: Tool, so_far: str, clause: str) -> bool:
    """Whether the clause goes on with a message, as after "saying"."""
    opened = "text" in tool.kinds and re.search(r"""(?i)(saying|says|\w:) [^"']""", so_far)
    return bool(opened) and not re.match(r"(?i)\W*(and )?(then|also|what)", clause)


def _stands_alone(tool: Tool, clause: str, before: list[str]) -> bool:
    whole = [not tool.missing(Reading(tool, text).arguments) for text in (clause, "".join(before))]
    return all(whole) and bool(tool.kinds & {"text", "title", "array"}) and _names(tool, clause)


def _names(tool: Tool, clause: str) -> bool:
    return bool(meanings(" ".join(words(clause)[:3])) & tool.named)


def _is_bare(clause: str) -> bool:
    said = words(re.sub(r"(?i)\b(what|how) about|\b(i meant|it'?s|it is|i'?m)\b", "", clause))
    return len(said) <= 7 and not _SENTENCE.intersection(said)


def _each(tool: Tool, clauses: list[str], bare: bool = False) -> list[Ask]:
    """One ask for each value in a list such as "Oslo, Lima and Prague"."""
    whole = "".join(clauses)
    shared = Reading(tool, whole, bare).arguments
    if "array" in tool.kinds or tool.kinds & {"text", "title"} and "language" not in tool.kinds:
        return [Ask(whole, tool, shared)]
    rows: list[Json] = []
    text = ""
    for i, clause in enumerate(clauses):
        cued = best_tool(clause, [tool])
        short = (
            _is_bare(clause)
            and not cued
            and (bool(rows and rows[-1]) or bare or _listed(clauses, i))
        )
        own = Reading(tool, clause, short).arguments
        if "text" in tool.kinds and not cued:
            own = {
                p.name: own[p.name] for p in tool.parameters if p.name in own and p.kind != "text"
            }
        if not rows:
            rows, text = [own], clause
        elif not any(rows[-1].get(name, value) != value for name, value in own.items()):
            rows[-1], text = {**own, **rows[-1]}, text + clause
        elif tool.missing({**(rows[-2] if rows[1:] else {}), **rows[-1]}) and _pairs(tool):
            text += clause
            rows[-1] = Reading(tool, text, bare).arguments
        elif cued or short and not _is_region(tool, clauses, i):
            rows.append(own)
            text = clause
    if len(rows) == 1 and ("text" in tool.kinds or _pairs(tool)):
        return [Ask(whole, tool, {**rows[0], **shared})]
    asks = []
    for row in rows:
        shared = {**shared, **row}
        asks.append(Ask(whole, tool, shared))
    return asks


def _pairs(tool: Tool) -> bool:
    return len(tool.kinds) < len(tool.parameters)


def _listed(clauses: list[str], i: int) -> bool:
    return any(re.match(r"(?i),? (and|&|or|vs)", clause) for clause in clauses[i + 1 : i + 3])


def _is_region(tool: Tool, clauses: list[str], i: int) -> bool:
    """Whether the clause is the second half of "Paris, France", and not the next in a list."""
    joints = "".join(
        "," if re.match(r", (?!and|or|then)", c) else "&" if re.match(r",? (and|&|or)", c) else "."
        for c in clauses
        if meanings(c)
    )
    i = sum(bool(meanings(clause)) for clause in clauses[:i])
    alone = joints[i : i + 1] == "," and not re.match(",,|,&(?!,)", joints[i:])
    return "place" in tool.kinds and alone and not (i > 1 and joints[i - 1] == ",")


def _follow_up(clauses: list[str], earlier: Ask | None) -> list[Ask]:
    if not earlier or not earlier.tool or not clauses:
        return []
    tool = earlier.tool
    waiting = bool(tool.missing(earlier.arguments))
    clauses = [clause for clause in clauses if waiting or _is_bare(clause)]
    asks = _each(tool, clauses, bare=all(map(_is_bare, clauses))) if clauses else []
    text = earlier.text if waiting else ""
    return [
        Ask(text + a.text, tool, {**earlier.arguments, **a.arguments}) for a in asks if a.arguments
    ]


def _by_shape(question: str, tools: list[Tool]) -> list[Ask]:
    """With no tool named: one that takes the address or reference given, or else a search."""
    harmless = [tool for tool in tools if not tool.verbs]
    for tool in harmless:
        arguments = Reading(tool, question).arguments
        shaped = [p for p in tool.parameters if p.kind in ("email", "id", "file", "url")]
        values = [str(arguments.get(p.name, "")) for p in shaped]
        if any(len(v) > 5 or v and not v.isdigit() for v in values) and not tool.missing(arguments):
            return _each(tool, _clauses(question))
    if re.match(r"(?i)\W*(who|what|when|where|which|how|find|look)\b", question):
        for tool in harmless:
            if "search" in tool.named and meanings(question) and "you" not in words(question)[:4]:
                return _each(tool, [question])
    return []
