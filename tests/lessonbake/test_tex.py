import json
import re

from driver import Html, assert_problems, run


def formulas(page):
    """Each as its MathML, without attributes."""
    return [re.sub(r"(<\w+) [^>]*", r"\1", math) for math in re.findall("<math.*?>(.*?)</math>", page.markup)]


def test_prices_stay_prices(project):
    prose = r"It costs $5 or $10, from $20,000-$30,000, or 5 $ and 6$ each; $ x $ and \$y\$; $1 and `a$b`."
    page = project.build(prose + "\n\nBut $x$, $a_1 * b_2$ and $\\text{if y}$ differ.")
    assert page.shows(prose.replace("\\", "").replace("`", ""))
    assert len(formulas(page)) == 3


def test_display_tex_is_not_markdown(project):
    page = project.build("Text\n$$\na\n- b\n=\nc\n$$\n\nAnd $$d$$ here.\n\n> $$\n> e\n> $$\n\n```math\nf\n```\n")
    assert page.values("math", "display") == ["block"] * 4
    assert page.shows("Text a−b=c And d here. e f")


def test_only_labels_number_equations(project):
    page = project.build(r"$$\begin{align} a &= b \\ c &= d \end{align}$$ {#eq-a}")
    assert re.findall(r"\(\d\)", page.text) == ["(1)"]


def test_a_quoted_value_keeps_its_meaning(project):
    same = {
        "x^{{ n }}": "x^{25}",
        "x^{{2}}": "x^2",
        "{{ n / 100:.0% }} + 1": r"{25\%} + 1",
        "{{ small }}": r"{1\times10^{-5}}",
        "1/{{ small }}": r"1/{(1\times10^{-5})}",
        "{{ minus }}^2": "{(-3)}^2",
        "2{{ minus }}": "2{(-3)}",
        r"\pi {{ minus }}": r"\pi {(-3)}",
        "x^{2} {{ minus:+ }} x {{ n:+.1f }}": "x^{2} - {3} x + {25.0}",
        "x^{{ minus:+ }}": "x^{-3}",
        "2{{ n }}": "2{(25)}",
        "{{ n }}{{ n }}": "{25}{(25)}",
        "x^2 {{ n }}": "x^2 {25}",
        "{{ '1/3' }}^2": r"{(\text{1/3})}^2",
        "1/{{ '1/3' }}": r"1/{(\text{1/3})}",
        "1 - {{ e }}": r"1 - {(\text{t+1})}",
        r"{{ e }} \cdot {{ e }}": r"{(\text{t+1})} \cdot {(\text{t+1})}",
        r"\sin {{ e }}": r"\sin {(\text{t+1})}",
        "{{ e }} x": r"{(\text{t+1})} x",
        "{{ e }}/2": r"{(\text{t+1})}/2",
        "y = {{ e }} - 2": r"y = \text{t+1} - 2",
        r"\frac{{ e }}{{ e }} x^{{ e }} y": r"\frac{\text{t+1}}{\text{t+1}} x^{\text{t+1}} y",
        "1 - {{ '2*(t+1)' }}": r"1 - \text{2*(t+1)}",
        "{{ '1/3' }} x": r"{(\text{1/3})} x",
        "5 {{ 'm/s' }}": r"5 \text{m/s}",
        r"\mathbf{ {{ minus }} }^2": r"\mathbf{{(-3)}}^2",
        r"\sqrt[3]{{ minus }}": r"\sqrt[3]{-3}",
        "x = {{ minus }}": "x = {-3}",
        r"x \approx {{ minus }}": r"x \approx {-3}",
        r"\frac{{ n }}{{ minus }}": r"\frac{25}{-3}",
        r"\sqrt{{{ n }}}": r"\sqrt{{25}}",
        "{{ n * 1000:, }}": "{25{,}000}",
        r"\text{is {{ small }}}": r"\text{is 1e-05}",
        "{{ 'cm' }}": r"\text{cm}",
    }
    lines = "".join(f"${ours}$ ${plain}$\n" for ours, plain in same.items())
    found = formulas(project.build(run("n, small, minus, e = 25, 1e-5, -3, 't+1'") + lines))
    assert len(found) == 2 * len(same)
    assert found[::2] == found[1::2]
    assert b"(-3)^2" in project.published()["_search/0.json"]


def test_a_quoted_string_is_never_tex_or_html(project):
    page = project.build(run(r"""s = r'\frac{_^~%$#&}<b>"--'""", "hide") + "${{ s }}$")
    assert page.shows(r'\frac{_^~%$#&}<b>"--')


def test_bad_tex_is_an_error_at_its_line(project):
    page = (
        "One\n$\\thetta$\n\n$$\na\n\\frac{b\n$$\n\n$$\nc\n\n$x^{{ 1}}$ and ${{e:.1f}}$\n\n$$\\eqref{a}$$\n\n$\\text{a$"
    )
    assert_problems(
        project.fail(page),
        ("index.md:2", "Did you mean `\\theta`?"),
        ("index.md:7", "cannot be typeset"),
        ("index.md:9", "never closed"),
        ("index.md:12", "needs a space"),
        ("index.md:12", "Write `{{ e:.1f }}`"),
        ("index.md:14", "no equation on this page"),
        ("index.md:16", "cannot be typeset"),
    )


def test_tex_that_would_lose_or_leak_something(project):
    slips = {
        "$x = 50% + 1$": "Write `\\%`",
        "$$\np = {{ 1 }}% x\n$$": "Write `\\%`",
        "${{p.a}}$": "needs a space",
        "${{len(xs)}}$": "needs a space",
        "${{xs[0]:.1f}}$": "needs a space",
        "$$x <!-- note -->$$": "would be published",
    }
    problems = project.fail("\n\n".join(slips))
    assert [words for problem, words in zip(problems, slips.values(), strict=True) if words not in problem] == []
    page = project.build("Costs $5. <!-- in US$ --> $$\n{{f(x)}} % a comment\n$$")
    assert page.text == "index Costs $5. f(x)"


def test_a_line_break_is_never_lost(project):
    rows = r"\begin{gathered}x = 1 \\ 2x = 5\end{gathered}"
    same = {
        r"$$x = 1 \\ 2x = 5$$": f"$${rows}$$",
        r"$x = 1 \newline 2x = 5$": f"${rows}$",
        "$$\nx = 1 \\\\[2pt] % not \\begin{this} & that\n2x = 5 \\\\ % last $$": f"$${rows}$$",
        r"$$x &= 1 \\* y &= 2$$": r"$$\begin{aligned}x &= 1 \\ y &= 2\end{aligned}$$",
        r"$$\begin{equation}1 \\ 2\end{equation}$$": r"$$\begin{gather}1 \\ 2\end{gather}$$",
        r"$\begin{matrix}1 & 2 \\[1em] 3\end{matrix} \\ [0, 1]$": (
            r"$\begin{gathered}\begin{matrix}1 & 2 \\ 3\end{matrix} \\ [0, 1]\end{gathered}$"
        ),
    }
    found = formulas(project.build(run("1") + "".join(f"{ours}\n\n{plain}\n\n" for ours, plain in same.items())))
    assert len(found) == 2 * len(same)
    assert found[::2] == found[1::2]
    assert found[0].count("<mtr>") == 2
    assert f"$${rows}$$\n\n$${rows}$$" in notebook_prose(project)
    assert_problems(
        project.fail("$$\na\n\\boxed{1 \\\\ 2}\n$$\n\n$a & b$"),
        ("index.md:3", r"\begin{gathered}"),
        ("index.md:6", r"write `\&`"),
    )


def notebook_prose(project):
    cells = json.loads(project.published()["_notebooks/index.ipynb"])["cells"]
    return "".join(cell["source"] for cell in cells)


def test_bars_in_a_table(project):
    table = r"""
| Cost ($) | Price ($) | $|y|$ |
|---|---|---|
| $5 | 6$ | $P(A | B)$ |
|$7|8$|`$\|$` a \| b|
| $P(A|B)$ | ${{ 1 \| 2 }} \Vert v \Vert$ |
|$\left|x\right|$|$$|z|$$|c|
"""
    page = project.build(run("1") + table)
    cells = [Html(f"<main>{cell}").text for cell in re.findall(r"<t[hd]>(.*?)</t[hd]>", page.markup, re.DOTALL)]
    assert cells == [
        *("Cost ($)", "Price ($)", "|y|", "$5", "6$", "P(A|B)", "$7", "8$", "$|$ a | b"),
        *("P(A|B)", "3‖v‖", "", "|x|", "|z|", "c"),
    ]
    assert r"| $\vert y\vert$ |" in notebook_prose(project)
    assert_problems(project.fail("| a |\n|-|\n| $\\|v\\|$ |"), ("index.md:3", "Write `|`", "`\\Vert`"))
