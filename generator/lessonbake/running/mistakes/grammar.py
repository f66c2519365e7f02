"""Lines that Python cannot read. Its messages change between versions, so the line itself is looked at too."""

import keyword
import re

from lessonbake.running.mistakes.advice import Advice
from lessonbake.words.spelling import nearest

_STRING_OR_COMMENT = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|#.*""")
_NUMBER_WITH_LETTERS = re.compile(r"(?<![\w.])(?!0[xob]|[\d.]+(?:e[-+]?\d|j\b))(\d+(?:\.\d+)?)( ?)([^\W\d_]\w*)")
_OPENING_WORDS = ("class", "def", "elif", "else", "for", "from", "if", "import", "return", "while")
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_SIGNS = {"×": "*", "÷": "/", "−": "-", "–": "-", "—": "-", "≤": "<=", "≥": ">=", "≠": "!=", "²": "**2", "³": "**3"}
_SIGNS |= {"=>": ">=", "=<": "<=", "<>": "!=", "&&": "and", "||": "or", "++": "+= 1", "else if": "elif"}
_SIGNS |= {chr(ord(sign) + 0xFEE0): sign for sign in ",:()="}  # the wide ones of Chinese and Japanese keyboards

_BY_MESSAGE = {
    "unterminated triple": "This text starts with three quote marks. End it with the same three.",
    "expected ':'": "Put a colon, `:`, at the end of this line.",
    "unmatched": "This bracket closes nothing. Take it out, or put in the one that opens it.",
    "does not match opening": "This bracket is not the same kind as the one that it closes. Check each pair.",
    "forgot a comma": "Something is missing here. Put a comma between two values, or a sign such as `+`.",
    "call to 'print'": 'Put brackets round what you want to print: `print("hello")`.',
    "non-printable": "There is an invisible character here, perhaps from pasting. Type the line again.",
    "leading zeros": "Write the number without a 0 in front.",
    "outside function": "This works only inside a `def`. Indent it, so that it is part of one.",
    "outside loop": "This works only inside a loop. Indent it, so that it is part of one.",
    "cannot assign to": "The name goes on the left of `=`, and its value on the right. To compare, use `==`.",
}


def advice_on(error: SyntaxError, line: str) -> Advice:
    if isinstance(error, IndentationError):
        first = re.search(r"\S+", line)
        return Advice(_on_indent(error), first.span() if first else None)
    code = _STRING_OR_COMMENT.sub(lambda found: "\0" * len(found[0]), line)
    for rule in (_quotes, _signs, _keywords, _numbers, _punctuation):
        if advice := rule(error.msg, line, code):
            return advice
    otherwise = "Python cannot read this line. Look near the mark for something missing, extra or misspelt."
    return Advice(next((text for words, text in _BY_MESSAGE.items() if words in error.msg), otherwise))


def _on_indent(error: IndentationError) -> str:
    if isinstance(error, TabError):
        return "This line is indented with a mix of tabs and spaces. Delete them, and use only spaces."
    if error.msg.endswith(f"on line {error.lineno}"):
        return "This line ends in `:`, so it needs at least one line under it, four spaces further in."
    if error.msg.startswith("expected an indented"):
        return "After a line that ends in `:`, the next must start further in. Put four more spaces before it."
    if error.msg == "unexpected indent":
        return "This line starts too far in. Take spaces away until it lines up with the line above."
    return "This line does not line up with any above it. Add or take away spaces, to match the lines it belongs with."


def _quotes(message: str, line: str, code: str) -> Advice | None:
    is_open = message.startswith(("unterminated string", "unterminated f-string"))
    if (is_open or "invalid character" in message) and (curly := re.search("[“”‘’„]", code)):
        straight = "'" if curly[0] in "‘’" else '"'
        text = f"`{curly[0]}` is a curly quote mark. Type a straight one, `{straight}`, at each end of the text."
        return Advice(text, curly.span())
    if not is_open:
        return None
    if (apostrophe := re.search(r"(?<=\w\w)'(?=[a-z])", line)) and code[apostrophe.start()] == "\0" and "'" in code:
        return Advice('This apostrophe ends the text too soon. Put `"` at each end of the text.', apostrophe.span())
    mark = re.search("[\"']", code)
    text = "A quote mark is missing. Text needs one at each end, both of the same kind."
    return Advice(text, (mark.start(), len(line)) if mark else None)


def _signs(message: str, line: str, code: str) -> Advice | None:
    if sign := re.search("|".join(map(re.escape, _SIGNS)), code):
        return Advice(f"In Python, write `{_SIGNS[sign[0]]}` instead of `{sign[0]}`.", sign.span())
    if "invalid character" in message:
        return Advice("Python does not know this sign. Take it out, or put it in quote marks if it is text.")
    return None


def _keywords(message: str, line: str, code: str) -> Advice | None:
    """Only where a name could not stand, since `IN` or `whole` may be the reader's own."""
    for word in re.finditer(r"^\s*(\w+)(?= +[\w\0]| *:\s*$| *\(.*:\s*$)|(?<=[\w)\0] )(\w+)(?= [\w(\[\0])", code):
        group = word.lastindex or 0
        typed, place = word[group], word.span(group)
        if keyword.iskeyword(typed):
            continue
        if keyword.iskeyword(typed.lower()):
            return Advice(f"Write `{typed.lower()}` in small letters. Capitals matter in Python.", place)
        if group == 1 and not re.match(r"[\w ]+=[^=]", code) and (meant := nearest(typed, _OPENING_WORDS, 0.65)):
            return Advice(f"Did you mean `{meant}`?", place)
    return None


def _numbers(message: str, line: str, code: str) -> Advice | None:
    for found in _NUMBER_WITH_LETTERS.finditer(code):
        number, space, letters = found.groups()
        if keyword.iskeyword(letters) or (space and code[found.end() :].startswith("(")):
            continue
        if not space and re.match(rf"\s*{re.escape(found[0])}\s*=[^=]", code):
            return Advice("A name cannot start with a digit. Start it with a letter.", found.span())
        text = f"Write just the number, `{number}`, with no unit. If you meant to multiply, put `*` after it."
        return Advice(text, found.span())
    return None


def _punctuation(message: str, line: str, code: str) -> Advice | None:
    if bracket := re.match(r"'(.)' was never closed", message):
        return Advice(f"This `{bracket[1]}` is never closed. Put a `{_CLOSING[bracket[1]]}` where it should end.")
    if test := re.match(r"\s*else +([^\s:\0][^:]*):", code):
        return Advice("`else` has no test. Write `else:` alone, or use `elif` with the test.", test.span(1))
    outside_brackets = re.sub(r"\([^()]*\)", lambda found: "\0" * len(found[0]), code)
    if equals := re.match(r"\s*(?:if|elif|while)\b[^:]*?(?<![=<>!])(=)(?!=)", outside_brackets):
        return Advice("To ask whether two things are equal, write `==`. One `=` gives a name a value.", equals.span(1))
    if (name := re.match(r"\s*(\w+(?: \w+)+) *=[^=]", code)) and not any(map(keyword.iskeyword, name[1].split())):
        return Advice(f"A name cannot have a space in it. Write `{name[1].replace(' ', '_')}`.", name.span(1))
    return None
