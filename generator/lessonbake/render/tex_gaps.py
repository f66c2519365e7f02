"""TeX that the converter refuses, as TeX that it takes.

What it cannot express at all, such as a size or a link, is put between two marks, which then give way to our own tags.
"""

import re
from html import escape

from lessonbake.problems import ProblemError
from lessonbake.read.tex_macros import expanded
from lessonbake.read.tex_size import too_large
from lessonbake.read.tex_tokens import Tokens, joined, tokens_of
from lessonbake.render.tex_colours import ink_on, read_colour
from lessonbake.render.tex_converter import BadTex, attempt, converted
from lessonbake.render.tex_synonyms import ENVIRONMENTS, SYNONYMS

_FIRST_MARK = 0xF1000
_MARK = re.compile("<mtext[^>]*>([\U000f1000-\U000ffffd])</mtext>")
_ONLY_WORDS = re.compile("<math><mtext>([^<]*)</mtext></math>")
_ENDS_A_CELL = ("", "&", "\\\\", "\\end", "\\middle", "\\right")
_SIZES = {
    "\\tiny": 0.5,
    "\\scriptsize": 0.7,
    "\\footnotesize": 0.8,
    "\\small": 0.9,
    "\\normalsize": 1.0,
    "\\large": 1.2,
    "\\Large": 1.44,
    "\\LARGE": 1.728,
    "\\huge": 2.074,
    "\\Huge": 2.488,
}
_STYLES = {
    "\\mathclap": "display:flex;justify-content:center;width:0",
    "\\mathllap": "display:flex;justify-content:end;width:0",
    "\\mathrlap": "display:flex;width:0",
    "\\sout": "background:linear-gradient(currentColor 0 0) center/100% .06em no-repeat",
    "\\reflectbox": "transform:scaleX(-1)",
    "\\textcircled": "border:.05em solid;border-radius:50%;padding:.15em .25em",
}
_UPRIGHT = ("\\text", "\\mbox", "\\hbox", "\\textnormal", "\\textmd", "\\textup")
_FACES = ("\\textbf", "\\textit", "\\textrm", "\\textsf", "\\texttt", "\\textsc", "\\emph")
_SWITCHES = {f"\\{face}": f"\\text{face}" for face in ("bf", "it", "rm", "sf", "tt")}
_AS_WORDS = {"#": "\\#", "_": "\\_", "&": "\\&", "^": "\\textasciicircum "}
_TAKES_A_BRACKET = re.compile(r"\\(?:left|middle|right|[bB]igg?[lmr]?)")
_ANGLES = {"<": "\\langle ", "\\lt": "\\langle ", ">": "\\rangle ", "\\gt": "\\rangle "}
_LENGTH = re.compile(r"[\d.]+(?:em|ex|pt|px|mm|cm|in)")


def with_gaps_filled(tex: str, display: bool) -> str:
    """Its MathML. Raises BadTex."""
    writer = _Writer()
    try:
        plainer = writer.maths(tokens_of(expanded(tex, SYNONYMS.copy())))
        if error := too_large(plainer):
            raise error
    except RecursionError:
        raise BadTex("it is nested too deeply", "Split it.", "", 0) from None
    except ProblemError as error:
        if error.mark == "{":
            converted(tex, display)  # which says better where a brace is missing
        lines_in = tex.count("\n", 0, max(0, tex.find(error.mark)))
        raise BadTex(error.message, error.advice, error.mark, lines_in) from None
    return _MARK.sub(lambda mark: writer.tags.get(mark[1], mark[0]), converted(plainer, display))


class _Writer:
    def __init__(self) -> None:
        self.tags: dict[str, str] = {}  # by mark
        self._size = 1.0

    def maths(self, typed: list[str]) -> str:
        tokens, done = Tokens(typed), list[str]()
        while tokens:
            done += [self._cell(tokens), tokens.take()]
        return joined(done)

    def _cell(self, tokens: Tokens) -> str:
        """As far as a size or a colour reaches."""
        done = []
        while tokens.next not in _ENDS_A_CELL:
            done.append(self._item(tokens.take(), tokens))
        return joined(done)

    def _item(self, token: str, tokens: Tokens) -> str:
        match token:
            case "{":
                return "{" + self.maths(tokens.until("}", token)) + "}"
            case "\\begin":
                return self._environment(tokens)
            case "\\left":
                done, edge = [_with_bracket(token, tokens)], ""
                while tokens and edge != "\\right":
                    done += [self._cell(tokens), _with_bracket(edge := tokens.take(), tokens)]
                return joined(done)
            case "\\color" | "\\textcolor":
                style = f"color:{read_colour(token, tokens)}"
                return self._styled(style, self._cell(tokens) if token == "\\color" else self._argument(token, tokens))
            case "\\colorbox" | "\\fcolorbox":
                border = f";border:1px solid {read_colour(token, tokens)}" if token == "\\fcolorbox" else ""
                colour = read_colour(token, tokens)
                style = f"padding:.2em;background:{colour};color:{ink_on(colour)}{border}"
                return self._styled(style, self._text(tokens.argument(token)))
            case "\\fbox":
                return f"\\boxed{self._text(tokens.argument(token))}"
            case "\\href":
                opening = f'<mtext><a href="{escape(_address(tokens.word(token)))}">'
                if words := _ONLY_WORDS.fullmatch(attempt(tex := self._argument(token, tokens))):
                    return self._between(f"{opening}{words[1]}</a></mtext>")
                return self._between(f"{opening}<math>", tex, "</math></a></mtext>")
            case "\\smash":
                side = "".join(tokens.option(token) or ())
                sizes = ' height="0"' * (side != "b") + ' depth="0"' * (side != "t")
                return self._between(f'<mpadded class="overhangs"{sizes}>', self._argument(token, tokens), "</mpadded>")
            case "\\rule":
                tokens.option(token)
                width, height = (_length(token, tokens) for _ in range(2))
                return self._between(f'<mspace width="{width}" height="{height}" style="background:currentColor"/>')
            case "\\operatorname":
                star, name = "*" * tokens.skip("*"), self._argument(token, tokens)
                typed = f"{token}{star}{{{name}}}"
                is_plain = attempt(typed) and not any(mark in name for mark in self.tags)
                return typed if is_plain else self._operator(f"\\mathrm{{{name}}}", tokens, bool(star))
            case "\\mathop":
                return self._operator(self._argument(token, tokens), tokens, has_limits=False)
            case "\\hspace":
                tokens.skip("*")
            case "\\kern" | "\\mkern" | "\\hskip" | "\\mskip" if tokens.skip("{"):
                return f"{token} {joined(tokens.until('}', token))} "
            case "\\vspace" | "\\require":
                tokens.skip("*")
                tokens.argument(token)
                return ""
            case "\\r" | "\\u" | "\\c" | "\\v" if tokens.next == "{":  # accents of text, as in sympy's ångström
                return f"\\text{{{token}{{{tokens.word(token)}}}}}"
            case "\\verb":
                typed = joined(tokens.until(tokens.take(), token))
                return self._between(f'<mtext style="font-family:monospace;white-space:pre">{escape(typed)}</mtext>')
            case _ if token in _SIZES:
                around, self._size = self._size, _SIZES[token]
                sized = self._styled(f"font-size:{_SIZES[token] / around:.0%}", self._cell(tokens))
                self._size = around
                return sized
            case _ if token in _STYLES:
                return self._styled(_STYLES[token], self._argument(token, tokens))
            case _ if token in _UPRIGHT or token in _FACES:
                return self._text(tokens.argument(token), (token if token in _FACES else "\\text",))
        return _with_bracket(token, tokens)

    def _argument(self, command: str, tokens: Tokens) -> str:
        return self.maths(tokens.argument(command))

    def _operator(self, tex: str, tokens: Tokens, has_limits: bool) -> str:
        has_limits = (tokens.skip("\\limits") or has_limits) and not tokens.skip("\\nolimits")
        while has_limits and (side := next(filter(tokens.skip, "_^"), None)):
            tex = f"\\{'under' if side == '_' else 'over'}set{{{self._argument(side, tokens)}}}{{{tex}}}"
        tokens.skip("\\nolimits")
        return f"\\mathop{{{tex}}}"

    def _environment(self, tokens: Tokens) -> str:
        typed = tokens.word("\\begin")
        name, columns = ENVIRONMENTS.get(typed, typed), ""
        if typed.startswith(("alignat", "alignedat")):
            tokens.argument(typed)  # the number of columns
        elif typed.endswith("matrix*"):
            tokens.option(typed)
        elif typed.endswith("array") and typed != "eqnarray":
            columns = "{" + _columns(tokens.word(typed)) + "}"
        elif typed == "smallmatrix":
            name = "matrix"
        done, column = [], 0
        while True:
            done.append(self._cell(tokens))
            if (token := tokens.take()) in ("", "\\end"):
                break
            column = column + 1 if token == "&" else 0
            done.append("" if typed.startswith("eqnarray") and column == 2 else token)  # `a &=& b` is `a &= b`
        if not token or tokens.word(token) != typed:
            raise ProblemError(f"`\\begin{{{typed}}}` is never closed", f"End it with `\\end{{{typed}}}`.", typed)
        tex = f"\\begin{{{name}}}{columns}{joined(done)}\\end{{{name}}}"
        return self._styled("font-size:70%", tex) if typed == "smallmatrix" else tex

    def _text(self, typed: list[str], faces: tuple[str, ...] = ("\\text",)) -> str:
        """One group, in which the words take turns with whatever is not words."""
        tokens, done, words = Tokens(typed), list[str](), list[str]()
        while token := tokens.take():
            if (other := self._not_words(token, tokens, faces)) is None:
                words.append(_AS_WORDS.get(token[0], token[0]) + token[1:])
            else:
                done += [_in_faces(words, faces), other]
                words = []
        return "{" + "".join(done) + _in_faces(words, faces) + "}"

    def _not_words(self, token: str, tokens: Tokens, faces: tuple[str, ...]) -> str | None:
        if token in ("$", "\\("):
            return "{" + self.maths(tokens.until("$" if token == "$" else "\\)", token)) + "}"
        if token == "{":
            group = tokens.until("}", token)
            if not attempt(_in_faces(group, faces)):
                return self._text(group, faces)
            tokens.put_back([joined(group) + "}"] if group else ["}"])
        elif token in _UPRIGHT or token in _FACES:
            return self._text(tokens.argument(token), (*faces, token) if token in _FACES else faces)
        elif token in _SWITCHES:
            tokens.spaces()
            return self._text(list(iter(tokens.take, "")), (*faces, _SWITCHES[token]))
        elif token in ("\\color", "\\textcolor"):
            style = f"color:{read_colour(token, tokens)}"
            rest = list(iter(tokens.take, "")) if token == "\\color" else tokens.argument(token)
            return self._styled(style, self._text(rest, faces))
        elif token == "\\underline":
            return token + self._text(tokens.argument(token), faces)
        elif token == "\\hspace":
            return f"{token}{{{tokens.word(token)}}}"
        elif re.fullmatch(r"\\[a-zA-Z]+", token) and not attempt(f"\\text{{{token} a}}"):
            return "{" + self._item(token, tokens) + "}"
        return None

    def _styled(self, style: str, tex: str) -> str:
        return self._between(f'<mrow style="{style}"><mrow>', tex, "</mrow></mrow>")

    def _between(self, opening: str, tex: str = "", closing: str = "") -> str:
        first, last = (chr(_FIRST_MARK + len(self.tags) + step) for step in range(2))
        self.tags |= {first: opening, last: closing}
        return f"{{\\text{{{first}}}{{{tex}}}\\text{{{last}}}}}"


def _in_faces(words: list[str], faces: tuple[str, ...]) -> str:
    return "".join(f"{face}{{" for face in faces) + joined(words) + "}" * len(faces) if words else ""


def _with_bracket(token: str, tokens: Tokens) -> str:
    """`\\left<` is an angle bracket, and `\\big{(}` is `\\big(`."""
    if not _TAKES_A_BRACKET.fullmatch(token):
        return token
    bracket = tokens.word(token)
    return f"{token} {_ANGLES.get(bracket, bracket)} "


def _columns(typed: str) -> str:
    """With `*{2}{c}` written out, and without the spacing that `@{…}` asks for."""
    typed = re.sub(r"\*\{(\d\d?)\}\{([^{}]*)\}", lambda repeat: repeat[2] * int(repeat[1]), typed)
    return re.sub(r"@\{(?:\\[,;! ]|\\q?quad|\s)*\}", "", typed) or "c"


def _length(command: str, tokens: Tokens) -> str:
    if not _LENGTH.fullmatch(length := tokens.word(command).replace(" ", "")):
        raise ProblemError(f"`{length}` is not a length", "Write one such as `2em` or `1pt`.", command)
    return length


def _address(typed: str) -> str:
    address = re.sub(r"\\([#%&_~])", r"\1", typed)
    if not re.fullmatch(r"(?:(?:https?://|mailto:|#)[!-~]*|[\w./#-]+)", address):
        advice = "Give a web address that starts with `https://`, with no spaces and no quote."
        raise ProblemError("`\\href` cannot link to this address", advice, "\\href")
    return address
