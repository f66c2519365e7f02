"""TeX as it is written for LaTeX, MathJax and KaTeX."""

import json
import re

from driver import Html, assert_problems, run


def formulas(page):
    return re.findall("<math.*?</math>", page.markup)


def notebook_prose(project):
    cells = json.loads(project.published()["_notebooks/index.ipynb"])["cells"]
    return "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "markdown")


def assert_alike(project, same, before=""):
    found = formulas(project.build(before + "".join(f"{ours}\n\n{plain}\n\n" for ours, plain in same.items())))
    assert len(found) == 2 * len(same)
    assert found[::2] == found[1::2]


def test_every_delimiter(project):
    rows = "\\begin{align}\na &= b\n- c \\\\\n\nd &= e\n\\end{align}"
    matrix = "\\begin{bmatrix}\n1\n\\end{bmatrix}"
    same = {
        r"A \(\pi r^2\), so": r"$\pi r^2$",
        r"\(a_1 * b * c\)": "$a_1 * b * c$",
        r"\(\text{if $x$}\)": r"$\text{if $x$}$",
        "$`a*b*c`$": "$a*b*c$",
        "Then\n\\[\nx^2\n- 1\n\\]\nand": "$$x^2 - 1$$",
        f"Then\n{rows}\nand": r"$$\begin{align}a &= b - c \\ d &= e\end{align}$$",
        "> \\begin{equation*}\n> x\n> \\end{equation*}": r"$$\begin{equation}x\end{equation}$$",
        r"| \(|x_1|\) |" + "\n|-|": "$|x_1|$",
        f"So $$\n{matrix}\n$$.": f"$${matrix}$$",
        f"So $A =\n{matrix}\nx$.": r"$A = \begin{bmatrix}1\end{bmatrix} x$",
    }
    assert_alike(project, same)
    assert_problems(project.fail("One\n\n\\begin{align}\na\n"), ("index.md:3", "End it with `\\end{align}`"))


def test_escaped_brackets_stay_text(project):
    prose = r"\[1\] \(a\) \[^2\] \[file_name\] \[a\_b\] \[see _this_ one\] \[{{ a_b }}\] \[$x_1$\] `\(x^2\)`"
    page = project.build(run("a_b = 7", "hide") + prose)
    assert page.shows(r"[1] (a) [^2] [file_name] [a_b] [see this one] [7] [ x1 ] \(x^2\)")
    assert len(formulas(page)) == 1


def test_maths_in_html(project):
    cells = ["$x$", "$a<b$ and $a &lt; b$", "$y = {{ n }}$", "$5", "6$", "US$/CA$", "$$ - $$$", "<code>$x^2$</code>"]
    table = "<table><tr title='$x^2$'>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr></table>"
    page = project.build(
        run("n = 3") + f"{table}\n\n<div>$HOME/$USER \\(z^2\\) <!-- $s^2$ --><svg><text>$t^2$</text></svg></div>"
    )
    assert page.shows("a<b and a<b", "y=3", "$5", "6$", "US$/CA$", "$$ - $$$", "$x^2$", "$HOME/$USER z2", "$t^2$")
    assert len(formulas(page)) == 5
    assert "<td>$y = {3}$</td>" in notebook_prose(project)
    assert_problems(project.fail("<table>\n<tr>\n<td>$\\thetta$</td></tr></table>"), ("index.md:3", "`\\theta`"))


def test_macros(project):
    project.write({"site.yaml": "macros:\n  E: '\\mathbb{E}'\n  k: '1'\n"})
    settings = "---\nmacros: {k: '2', '\\pair': '(#1, #2)', half: ['\\frac{#1}2', 1]}\n---\n"
    definitions = r"""$$
\newcommand{\pow}[2][2]{#2^{#1}} % a comment
\def\both#1#2{#1 \cap #2} \DeclareMathOperator*{\best}{best}
\let\arrow\vec \renewcommand\vec[1]{\arrow{\mathbf{#1}}} \providecommand{\k}{3}
$$

"""
    same = {
        r"$\E \k \pair ab \half{x}$": r"$\mathbb{E} 2 (a, b) \frac{x}{2}$",
        r"$\pow x \pow[3]{y} \both AB$": r"$x^2 y^3 A \cap B$",
        r"$$\best_x \vec v$$": r"$$\operatorname*{best}_x \arrow{\mathbf{v}}$$",
        r"$\pow{{ n }}$": r"${(-3)}^2$",
        r"$\def\rate{ {{ n }} } 2\rate$": "$2{(-3)}$",
        r"$\def\unused{ {{ n + 1 }} } \rate^2$": "${(-3)}^2$",
    }
    assert_alike(project, same, settings + run("n = -3") + definitions)
    assert not re.search(
        r"\\(pow|def|newcommand|E|rate)\b|\$\$\s*\$\$", notebook_prose(project).replace("$$\n\n$$", "")
    )
    project.accept()
    assert project.problems("check", status=0) == []


def test_a_change_to_the_sites_macros_reaches_its_pages(project):
    shown = run(
        "from lessonbake import display\nclass T:\n  _repr_latex_ = lambda _: r'$\\k\\j$'\ndisplay(T())", "hide"
    )
    for value in ("11", "22"):
        page = project.build("$\\def\\j{y}\\k x$\n\n" + shown, {"site.yaml": f"macros: {{k: '{value}'}}"})
        assert page.shows(f"{value}x", f"{value}y")


def test_bad_macros(project):
    settings = "---\nmacros:\n  a_b: x\n  c: \"\\frac12\"\n  d: '\\frac{'\n---\n"
    page = "\n\n".join(
        [r"$\late$ $\def\late{1}$", r"$\def\e{\e\e}\e$", r"$\newcommand{\f}{#1}$", r"$\def\g#1{#1}\g$", r"$\def{x}{y}$"]
    )
    assert_problems(
        project.fail(settings + page),
        ("index.md:3", "cannot name a macro"),
        ("index.md:4", "single quotes"),
        ("index.md:5", "without a partner"),
        ("index.md:7", "unknown command"),
        ("index.md:9", "never ends"),
        ("index.md:11", "has no such argument"),
        ("index.md:13", "missing an argument"),
        ("index.md:15", "followed by a command"),
    )


def test_labels_and_tags(project):
    text = r"""
See \eqref{eq:b}, $\ref{c} + \eqref{own}$, [](#eq-last) and [](#eq-p), [](#own).

$$a$$ {#eq-a}

\begin{align}
\label{eq:b} b &= 1 \\ x &= 2 \nonumber \\
c &= \begin{matrix} 3 \\ 4 \end{matrix} \label{c}
\end{align}

$$p \tag{P}$$ {#eq-p}

\begin{equation}\label{own}\begin{split} s &= 1 \\ &= 2 \end{split}\tag{$\star$}\end{equation}

$$u \tag*{U} \\ v \tag{V}$$

$$y \\ z$$ {#eq-last}
"""
    page = project.build(run("1", "") + text, {"other.md": "[](index.md#c)"})
    assert page.shows("See (2) , 3 + ( ⋆ ) , Equation 4 and Equation P, Equation ⋆.")
    numbers = re.findall(r'class="equation-number">(.*?)</(?:span|mtd)>', page.markup)
    assert [Html(f"<main>{each}").text for each in numbers] == ["(1)", "(2)", "(3)", "(P)", "( ⋆ )", "U", "(V)", "(4)"]
    assert {"#eq:b", "#c", "#own"} <= set(page.values("a", "href"))
    assert {"eq:b", "c", "own"} <= set(page.values("span", "id"))
    assert project.page("other/").shows("Equation 3")
    prose = notebook_prose(project)
    assert r"See ${\text{(2)}}$" in prose
    assert r"\end{gathered}\tag*{(4)}$$" in prose
    assert r"\end{matrix} \tag*{(3)}" in " ".join(prose.split())
    assert "\\label" not in prose
    assert_problems(
        project.fail(
            "$$a \\label{one}$$\n\n$$b \\label{one}$$\n\n$\\eqref{onne}$\n\n$$c \\tag1 \\tag2$$", {"other.md": ""}
        ),
        ("index.md:3", "already used on line 1"),
        ("index.md:5", "Did you mean `one`?"),
        ("index.md:7", "two tags"),
    )


def test_what_the_converter_lacks(project):
    same = {
        r"\begin{split} a &= b \cr &= c \end{split}": r"\begin{aligned} a &= b \\ &= c \end{aligned}",
        r"\begin{eqnarray} a &=& b \\ && c \end{eqnarray}": r"\begin{align} a &= b \\ & c \end{align}",
        r"\begin{alignat}{2} a &= b \end{alignat}": r"\begin{align} a &= b \end{align}",
        r"\begin{array}{@{}*{2}{c}} a & b \end{array}": r"\begin{array}{cc} a & b \end{array}",
        r"\sum_{\substack{i \\ j}} \pmb x": r"\sum_{\begin{subarray}{c} i \\ j \end{subarray}} \boldsymbol x",
        r"\mbox{if } \mathds{1} \dotsb": r"\text{if } \mathbb{1} \cdots",
        r"\textbf{if $x > 0$, \"{o}}": r"{\textbf{if }{x > 0}\textbf{, \"{o}}}",
        r"\text{at $t = {{ n }}^2$ or {{ n }}}": r"{\text{at }{t = {(-3)}^2}\text{ or -3}}",
        r"\left< a \right>": r"\left\langle a \right\rangle",
        r"\mathop{E}\limits_x y": r"\mathop{\underset{x}{E}} y",
    }
    assert_alike(project, {f"$${ours}$$": f"$${plain}$$" for ours, plain in same.items()}, run("n = -3"))


def test_sizes_colours_and_links(project):
    page = project.build(r"${\large a \small b} c \color{#f00} d \colorbox{ivory}{e} \href{https://a.org/?b&c}{f}$")
    assert page.shows("a b c d e f")
    styles = [style for style in page.values("mrow", "style") if style]
    assert styles == ["font-size:120%", "font-size:75%", "color:#ff0000", "padding:.2em;background:#FFFFF0;color:black"]
    assert "https://a.org/?b&c" in page.values("a", "href")
    assert_problems(
        project.fail(
            "$\\href{javascript:a()}{b}$\n$\\color{rde} a$\n$\\ce{H2O}$\n$\\SI{3}{m}$\n$$\\mbox{a}\n\\thetta$$"
        ),
        ("index.md:1", "cannot link"),
        ("index.md:2", "unknown colour"),
        ("index.md:3", "chemistry (`\\ce`) is not supported"),
        ("index.md:4", "units (`\\SI`) is not supported"),
        ("index.md:6", "`\\theta`"),
    )


def test_a_quoted_number_stays_live(project):
    tex = r"$$\def\twice#1{#1 + #1} \large 7 + \twice{{ n }} \text{ if $x = {{ n }}$} \label{a}$$"
    page = project.build(run("n = 3") + tex)
    assert [places for places in page.values("div", "data-places") if places] == ["1 2 3"]


def test_displayed_tex(project):
    code = r"""from lessonbake import display
for tex in (r"Area $\pi$ or $x$", r"$\text{if $y$}$", r"\begin{equation}z \label{a} \tag{7}\end{equation}"):
    display(type("Tex", (), {"_repr_latex_": lambda _: tex})())"""
    page = project.build(run(code, "hide"))
    assert page.shows("Area π or x", "if y", "z (7)")


def test_a_formula_in_html_follows_the_controls(project):
    controls = "::: controls p\n- Count: `n in [3, 4]`\n:::\n\n"
    page = project.build(run("n = 3", "id=p") + controls + "<table><tr><td>$x^{{ n }}$</td></tr></table>")
    assert re.search('<td><span class="formula"[^>]* data-whole>', page.markup)
    assert project.publishes("<mn>4</mn>")
