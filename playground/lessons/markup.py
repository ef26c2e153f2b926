"""A lesson's text as HTML. markdown-it parses it, with only paragraphs, emphasis and formulas switched on.

Raw HTML, links and addresses stay text. The HTML names no address but `formula:N` and `picture:NAME`.
"""

import html
import re
from functools import cache
from itertools import groupby, pairwise
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

Formula = tuple[str, bool]  # the LaTeX, and whether it stands within a line
_PICTURE = re.compile(r"^[ \t]*!\[[^\]\n]*\]\(([\w-]{1,40})\)[ \t]*$", re.MULTILINE)
_PLAIN = re.compile(r"\\\$|_+|(?<=\w)\*(?=\w)")  # an escaped dollar, underscores, and the star of 2*x
_DISPLAYED = ("picture", "math_inline_double")
_TAGS = {"strong_open": "<b>", "strong_close": "</b>", "em_open": "<i>", "em_close": "</i>"}


def to_html(text: str, formulas: list[Formula]) -> str:
    """Convert a lesson's text to HTML.

    Blank lines separate paragraphs. Each formula is appended to `formulas` and shown as the image
    `formula:N`. A line `![what it shows](NAME)` is shown as the image `picture:NAME`.
    """
    parts = []
    for paragraph in _parser().parse(text):
        for is_displayed, tokens in groupby(paragraph.children or (), lambda token: token.type in _DISPLAYED):
            if is_displayed:
                parts += [f'<p align="center">{_html(token, formulas)}</p>' for token in tokens]
            elif lines := _running_text(list(tokens), formulas):
                parts.append(f"<p>{lines}</p>")
    return "".join(parts)


def has_formula(text: str) -> bool:
    formulas: list[Formula] = []
    to_html(text, formulas)
    return bool(formulas)


def picture_names(text: str) -> list[str]:
    return _PICTURE.findall(text)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # a launch without a lesson does not need it
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("zero", {"html": False}).enable("emphasis")
    # With spaces or digits allowed beside a dollar sign, a price such as "$5 or $6" would be a formula.
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    parser.disable("math_block")  # $$…$$ is found within a line too
    parser.inline.ruler.before("text", "ours", _picture_or_plain_text)
    return parser


def _picture_or_plain_text(state: "StateInline", silent: bool) -> bool:
    """A rule for markdown-it. Its own rule for pictures is off, since it would take any address."""
    if found := _PICTURE.match(state.src, state.pos):
        state.push("picture", "img", 0).content = found[1]
    elif found := _PLAIN.match(state.src, state.pos):
        state.push("text", "", 0).content = found[0].removeprefix("\\")
    else:
        return False
    state.pos = found.end()
    return True


def _running_text(tokens: list["Token"], formulas: list[Formula]) -> str:
    for token, following in pairwise(tokens):
        if (
            token.type == "math_inline"
            and following.type == "text"
            and following.content.startswith((".", ","))
        ):
            # A full stop or comma is typeset with its formula, or a line could begin with it.
            token.content, following.content = token.content + following.content[0], following.content[1:]
    return "".join(_html(token, formulas) for token in tokens).strip().replace("\n", "<br>")


def _html(token: "Token", formulas: list[Formula]) -> str:
    if token.type == "picture":
        return f'<img src="picture:{token.content}">'
    if token.tag == "math":
        formulas.append((token.content.strip(), token.type == "math_inline"))
        return f'<img src="formula:{len(formulas) - 1}" style="vertical-align: middle">'
    return _TAGS.get(token.type) or html.escape(token.content)
