"""Picks a tool's arguments out of a piece of text."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from ..source import Json
from .arithmetic import NUMBER, OPERATIONS, number
from .definitions import SOURCE, TARGET, Parameter, Tool
from .words import CURRENCY, FILLER, LANGUAGES, UNIT, fold, listed, meanings, stem, words

QUOTED = r"""(?<!\w)(?:"[^"]+"|'(?:[^']|(?<=\w)'(?=\w))+'(?!\w)|`[^`]+`)"""
_MONTH = r"(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)(?:\w{0,2}uary|ch|il|e|y|ust|\w*ber)?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
PATTERNS = {
    "email": r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+",
    "url": r"\b(?:https?://|www\.)\S*[\w/]|\b[\w-]+\.(?:com|org|net|io)\b(?:/\S*\w)?",
    "file": r"(?<![\w./~\\-])(?:[\w./~\\:-]*\.[a-z]\w{0,7}\b|[\w.~]*/[\w./-]*\w)",
    "date": rf"\b(?:\d{{4}}-\d\d-\d\d|\d\d?/\d\d?/\d{{2,4}}|today|tomorrow|tonight|yesterday"
    rf"|(?:{_MONTH} {_DAY}|{_DAY} (?:of )?{_MONTH})(?:,? \d{{4}})?"
    r"|(?:next )?(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b",
    "time": r"\b(?:\d\d?(?::\d\d)? ?[ap]m|\d\d?:\d\d|noon|midnight|(?<=at )\d\d?(?![\d/-]))\b",
    "id": r"\+\d[\d -]{6,20}\d|(?<![\w@.-])(?=[\w-]*\d)\w+(?:-\w+)*(?: \d{4,})?(?![\w@]|\.\d)",
}
# Kinds with a shape of their own are taken out first, and free text is what remains.
ORDER = [*PATTERNS, "currency", "unit", "choice", "number", "boolean", "language", "ticker"]
ORDER += ["object", "place", "name", "array", "title", "text"]
TAKEN = "\0"
_TOKEN = re.compile(r"(?:St|Mt|Ft)\.|[^\W\d_](?:[\w/\u0300-\u036f-]|'(?!s\b))*|\S", re.IGNORECASE)
_PARTICLES = listed("de del da do la es am upon on of the al el")
_LEADS = listed("in at for to from of near between about called named under is does with as by")
_JOINTS = listed("in into at for to from of on about by called that up me please and under with")
_NOT_NAMES = listed("""
    winter summer spring autumn general home work town city celsius fahrenheit degrees monday
    tuesday wednesday thursday friday saturday sunday trip visiting bring wear pack take looking
    conditions report info information feel feels atm rn asap day days mean
""")


class Reading:
    """One attempt to fill `tool` from `text`. Each value found is blanked out of the text.

    A `bare` text, such as "and Oslo?", is expected to hold values and little else.
    """

    def __init__(self, tool: Tool, text: str, bare: bool = False) -> None:
        self.tool, self.original, self.text, self.bare = tool, text, text, bare
        self.sureness = 0.0  # how well the words around the values bear them out
        self.quotes: list[str] = []
        if tool.kinds & {"text", "title"}:
            quotes = list(re.finditer(QUOTED, text))
            self.quotes = [self._take(*quote.span())[1:-1] for quote in quotes]
        self.said = ""
        if "text" in tool.kinds and not self.quotes:
            marker = (
                r"(?:\b(?:saying|that says|say(?<!you say)|tell\w* (?:him|her|them))(?: that)?|:) "
            )
            if (found := re.search(f"{marker}(.+)", text, re.I | re.S)) and found.start():
                self.said = found[1] if "language" not in tool.kinds or ":" in found[0] else ""
                self._take(*(found.span() if self.said else (0, 0)))
        self.arguments = self.fill(tool.parameters)

    def fill(self, parameters: list[Parameter]) -> Json:
        found: Json = {}
        for kind in ORDER:
            if not (group := [p for p in parameters if p.kind == kind]):
                continue
            if kind in ("choice", "boolean", "object", "array", "title", "text"):
                for parameter in group:
                    if parameter.name not in found:
                        found |= getattr(self, f"_{kind}")(parameter, group)
            else:
                found |= self._assign(group, list(self._mentions(group[0])))
        return {p.name: found[p.name] for p in parameters if p.name in found}

    def _take(self, start: int, end: int) -> str:
        self.text = self.text[:start] + TAKEN * (end - start) + self.text[end:]
        return self.original[start:end]

    def _assign(self, group: list[Parameter], mentions: list[tuple[int, int, Any]]) -> Json:
        """Give each value to the parameter that its neighbouring words name, else go in order."""
        pairs = [(self._affinity(p, group, *m[:2]), p, m) for p in group for m in mentions[:20]]
        if self.bare and len(mentions) == 1:
            pairs.reverse()  # "and yen?" changes the target
        found: Json = {}
        for affinity, parameter, (start, end, value) in sorted(pairs, key=lambda pair: -pair[0]):
            if affinity >= 0 and parameter.name not in found and self.text[start] != TAKEN:
                found[parameter.name] = _spelled(parameter, value)
                self.sureness += affinity
                self._take(start, end)
        return found

    def _affinity(
        self, parameter: Parameter, group: list[Parameter], start: int, end: int
    ) -> float:
        before = words(re.split(r"[\d,]", self.original[max(0, start - 30) : start])[-1])[-2:]
        trailing = self.original[end : end + 30].replace("%", " percent")
        after = words(re.split(r"[\d,]", trailing)[0])[:1]
        own = meanings(f"{parameter.name} {parameter.description}")
        rivals = [p for p in group if p is not parameter]
        if not meanings(" ".join(after)) & self.tool.named or "many" not in parameter.description:
            own -= meanings(" ".join(f"{p.name} {p.description}" for p in rivals))
        own = own - {"find"} | meanings(parameter.name)
        score = 2.0 * bool(own & meanings(" ".join(after))) + bool(own & meanings(" ".join(before)))
        name = words(parameter.name)
        if len(group) > 1:
            for role in (SOURCE, TARGET):
                score += 3 * bool(role.intersection(name) and role.intersection(before))
            score += 3 * (before[-1:] == ["many"] and bool(TARGET.intersection(name)))
            score += 3 * (before[-1:] == ["d"] and "sides" in name) + 3 * (before[-1:] == name)
        if parameter.kind == "id":
            mention = self.original[start:end]
            score += 2 * (_shape(_example(parameter)) == _shape(mention))
            if parameter.type == "integer" and not mention.isdecimal():
                return -1
            # In "order 12", the number is an order's, whatever else a tool about orders takes.
            other = meanings(" ".join(before[-1:])) & self.tool.named
            if not score and (
                other and mention[0].isdigit() and "-" in mention or len(mention) < 2
            ):
                return -1
        return score + 0.5 * parameter.required

    def _mentions(self, parameter: Parameter) -> Iterator[tuple[int, int, Any]]:
        kind = parameter.kind
        if kind in PATTERNS:
            for found in re.finditer(PATTERNS[kind], self.text, re.IGNORECASE):
                yield *found.span(), found[0]
            if kind == "id" and (SOURCE | TARGET).intersection(words(parameter.name)):
                yield from self._names(parameter)  # "from savings"
        elif kind == "number":
            for found in NUMBER.finditer(self.text):
                yield *found.span(), number(found[0])
        elif kind in ("currency", "unit"):
            for found in re.finditer(r"(?<!['a-zA-Z])[a-zA-Z]+|[$€£¥₹]", self.text):
                word = stem(found[0].lower())
                if kind == "unit" and word in UNIT:
                    yield *found.span(), found[0].lower()
                elif kind == "currency" and (word in CURRENCY or re.match("[A-Z]{3}$", found[0])):
                    yield *found.span(), CURRENCY.get(word, found[0])
        elif kind == "language":
            spoken = rf"(?i)\b(?:{'|'.join(LANGUAGES)})\b|(?:(?<= to )|(?<= into ))\w+(?=\W*$)"
            for found in reversed(list(re.finditer(spoken, self.text))):
                yield *found.span(), found[0].title()
        else:
            shaped = f"{PATTERNS['email']}|{PATTERNS['file']}"
            addresses = re.finditer(shaped, self.text if kind == "name" else "")
            yield from [(*m.span(), m[0]) for m in addresses] or self._names(parameter)

    def _names(self, parameter: Parameter) -> list[tuple[int, int, Any]]:
        """Runs of words that are neither filler nor about the tool, likeliest first."""
        tokens = list(_TOKEN.finditer(self.text))
        runs: list[list[int]] = []
        for i, token in enumerate(tokens):
            word, previous = fold(token[0]), fold(tokens[i - 1][0]) if i else "."
            proper = token[0].istitle() and len(word) > 1 and not self.text.istitle()
            follows = bool(runs) and runs[-1][-1] == i - 1
            proper = proper and (previous in _LEADS or previous in ("and", "or") or follows)
            plain = (
                FILLER.issuperset(words(word)) or "find" in meanings(word) and word[-3:] != "ing"
            )
            plain = plain or self._about_tool(word) or word.endswith("n't")
            if word in _NOT_NAMES or plain:
                ending = word in ("city", "town", "room") and follows
                if not ending and not (proper and not word.endswith("day") and word not in UNIT):
                    continue
            gap = [fold(t[0]) for t in tokens[runs[-1][-1] + 1 : i]] if runs else ["."]
            if not gap or len(gap) == 1 and gap[0] in _PARTICLES - {"of", "on", "the"}:
                runs[-1].append(i)
            else:
                runs.append([i])
        ranked = []
        for run in runs:
            start, end = tokens[run[0]].start(), tokens[run[-1]].end()
            name, before = self.text[start:end], words(self.text[:start])
            led = bool(_LEADS.intersection([w for w in before if w != "the"][-1:]))
            led = led or parameter.kind == "name" and self._about_tool("".join(before[-1:]))
            capital = name[0].isupper() and bool(before)
            terse = len(runs) == 1 and not {"i", "you", "we", "it", "a"} & set(words(self.text))
            if parameter.kind == "place":
                led = led and before[-1] not in ("about", "with", "as", "by") or self.bare
                name = _capitalised(name)
            elif parameter.kind == "ticker":
                capital, name = name.isupper(), name.upper()
            if not parameter.required:
                led = led and not self._about_tool("".join(before[-1:]))
                led = led or capital and not self.tool.kinds & {"text", "title"}
            if led or parameter.required and (capital or terse or parameter.kind == "name"):
                ranked.append((-2 * capital - led, start, end, name))
        return [mention[1:] for mention in sorted(ranked)]

    def _about_tool(self, word: str) -> bool:
        return bool(meanings(word) & self.tool.vocabulary - {"find"})

    def _choice(self, parameter: Parameter, group: list[Parameter]) -> Json:
        mentions = []
        for found in re.finditer(r"(?<!')\b[^\W\d_]+|\d+|[$€£¥]", self.text):
            following = words(self.text[found.start() : found.start() + 40])
            fitting = [c for c in parameter.choices if _names_choice(found[0], following, c)]
            if fitting:
                exact = [c for c in fitting if fold(str(c)) == fold(found[0])]
                mentions.append((*found.span(), (exact or fitting)[0]))
        if len(parameter.choices) == 1:
            return {parameter.name: parameter.choices[0]}
        return self._assign([p for p in group if p.choices == parameter.choices], mentions)

    def _boolean(self, parameter: Parameter, _: list[Parameter]) -> Json:
        said = words(self.text)
        own = meanings(parameter.name) - {"includ", "enabl"}
        at = next((i for i, word in enumerate(said) if meanings(word) & own), None)
        if at is not None:
            if found := re.search(rf"(?i)\b{re.escape(said[at])}\b", self.text):
                self._take(*found.span())
            denials = {"no", "not", "non", "without", "t", "off", "exclude"}
            return {parameter.name: not denials.intersection(said[max(0, at - 3) : at])}
        if parameter.required or not own:
            on, off = {"on", "enable", "yes", "true"}, {"off", "disable", "no", "false"}
            return {parameter.name: bool(on.intersection(said)) and not off.intersection(said)}
        return {}

    def _object(self, parameter: Parameter, _: list[Parameter]) -> Json:
        inner = self.fill(parameter.properties[:1] if parameter.depth > 2 else parameter.properties)
        whole = all(p.name in inner for p in parameter.properties if p.required)
        return {parameter.name: inner} if inner and whole else {}

    def _array(self, parameter: Parameter, _: list[Parameter]) -> Json:
        item = parameter.item
        if item.choices:
            said = meanings(self.text)
            values = [c for c in item.choices if meanings(str(c)) and meanings(str(c)) <= said]
        elif item.kind in ("object", "array", "boolean"):
            values = []
        else:
            self.bare = True
            mentions = sorted(self._mentions(item), key=lambda mention: mention[0])
            values = [value for start, end, value in mentions if self._take(start, end)]
        return {parameter.name: values} if values else {}

    def _title(self, parameter: Parameter, group: list[Parameter]) -> Json:
        if "text" not in self.tool.kinds or self.tool.parameters[0] is parameter:
            return self._text(parameter, group)
        if len(self.quotes) > 1 or self.quotes and re.search("(?i)subject|title", self.text):
            return {parameter.name: self.quotes.pop(0)}
        marked = r"(?i)\b(?:subject|titled?|about|called):? ([^\0,]+?)(?= and |,| *\0|\W*$)"
        if found := re.search(marked, self.text):
            self._take(*found.span())
            self.said = self.said or ("" if self.quotes or "body" in self.text else found[1])
            return {parameter.name: found[1]}
        body = self.said or "".join(self.quotes)
        return {parameter.name: body[:60]} if body and parameter.required else {}

    def _text(self, parameter: Parameter, _: list[Parameter]) -> Json:
        if self.quotes:
            return {parameter.name: self.quotes.pop(0)}
        if self.said:
            said, self.said = self.said, ""
            return {parameter.name: said.strip()}
        if not parameter.required and any(p.required for p in self.tool.parameters):
            return {}
        pieces = [self._trimmed(piece) for piece in self.text.split(TAKEN) if piece]
        self._take(0, len(self.text))
        return {parameter.name: text} if (text := max(pieces, key=len, default="")) else {}

    def _trimmed(self, piece: str) -> str:
        """A piece of text without the request around it, as in "search the web for ..."."""
        tokens = piece.strip(" ?.!,").split()
        start, end = 0, len(tokens)
        for i, token in enumerate(map(str.lower, tokens)):
            if self._about_tool(token) or token in ("find", "look", "search", "web"):
                start = i + 1
            elif i == start and token in _JOINTS | {"a", "an", "are"}:
                start = i + 1
                if token in ("for", "to", "that") and not self._about_tool(
                    " ".join(tokens[i:][:3])
                ):
                    break
            elif meanings(token) or not words(token):
                break
        for i, token in reversed(list(enumerate(map(str.lower, tokens)))):
            if token in _JOINTS and (end == len(tokens) or token in ("to", "on", "in")):
                end = i
            elif token not in ("my", "the") and not self._about_tool(token):
                break
        return " ".join(tokens[start:end]).strip(",")


def _names_choice(word: str, following: list[str], choice: Any) -> bool:
    word, parts = fold(word), words(str(choice))
    if word == fold(str(choice)) and word not in ("a", "i"):
        return True
    if len(parts) > 1:
        return following[: len(parts)] == parts or word == parts[0] not in FILLER
    if any({word, str(choice).lower()} <= set(names.split()) for names in OPERATIONS.values()):
        return True
    same_unit = stem(word) in UNIT and UNIT[stem(word)] == UNIT.get(stem(fold(str(choice))))
    related = stem(fold(str(choice))) in meanings(word)
    return same_unit or related or CURRENCY.get(stem(word)) == str(choice).upper()


def _example(parameter: Parameter) -> str:
    """The form that a description gives for a reference, as in AB-123 or YYYY-NNNN."""
    text = re.sub(r"[YNX#]{3,}", lambda run: "0" * len(run[0]), parameter.description)
    return next(iter(re.findall(PATTERNS["id"], text)), "")


def _shape(reference: str) -> str:
    return re.sub(r"\d", "0", re.sub(r"[\W_]", "", reference)).upper()


def _capitalised(name: str) -> str:
    if not (name.islower() or name.isupper() and len(name) > 3):
        return name
    first, *rest = name.lower().split()
    return " ".join([first.title(), *(w if w in _PARTICLES else w.title() for w in rest)])


def _spelled(parameter: Parameter, value: Any) -> Any:
    """A value in the form that the parameter's type, format or example asks for."""
    hint = f"{parameter.description} {parameter.schema.get('format', '')}"
    if parameter.kind == "id":
        if parameter.type in ("integer", "number") and value.isdecimal():
            return int(value)
        if _shape(example := _example(parameter)) == _shape(value):
            digits = iter(re.findall(r"\d", value))
            return re.sub(r"\d", lambda _: next(digits), example)
    elif parameter.kind == "date":
        plain = re.sub(r"(?<=\d)(st|nd|rd|th)|,| of", "", value)
        for form in ("%B %d %Y", "%d %B %Y", "%b %d %Y", "%d %b %Y"):
            with suppress(ValueError):
                return datetime.strptime(plain, form).date().isoformat()
    elif parameter.kind == "time" and re.search("HH|24", hint):
        if clock := re.fullmatch(r"(\d+)(:\d\d)? ?(?:([ap])m)?", value.lower()):
            hour = int(clock[1]) % 12 + 12 * (clock[3] == "p") if clock[3] else int(clock[1])
            return f"{hour:02}{clock[2] or ':00'}"
    elif parameter.kind == "unit":  # as the description spells it
        same = (
            w for w in re.findall(r"\w+", hint) if UNIT.get(stem(w.lower())) == UNIT[stem(value)]
        )
        return next(same, value)
    return value
