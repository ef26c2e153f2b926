"""A lesson's text as HTML. markdown-it parses it, with only a few of its rules switched on.

Raw HTML stays text. The only images are `formula:N` and `picture:NAME`, and a link must be to a web page.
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
# An escaped dollar, underscores, the star of 2*x, and the start of a picture that is not the lesson's own.
_PLAIN = re.compile(r"\\\$|_+|(?<=\w)\*(?=\w)|!\[")
_DISPLAYED = ("picture", "math_inline_double")
_TAGS = {
    "strong_open": "<b>",
    "strong_close": "</b>",
    "em_open": "<i>",
    "em_close": "</i>",
    "link_close": "</a>",
}
_LIST_TAGS = ("ul", "ol", "li")


def to_html(text: str, formulas: list[Formula], is_label: bool = False) -> str:
    """Convert a lesson's text to HTML.

    Blank lines separate paragraphs. Each formula is appended to `formulas` and shown as the image
    `formula:N`. A line `![what it shows](NAME)` is shown as the image `picture:NAME`.
    A label, such as an option, has no lists, code or links.
    """
    parts = []
    for paragraph in _parser(is_label).parse(text):
        if paragraph.type == "fence":
            parts.append(f"<pre>{html.escape(paragraph.content.rstrip())}</pre>")
        elif paragraph.tag in _LIST_TAGS:
            start = f' start="{paragraph.attrs["start"]}"' if "start" in paragraph.attrs else ""
            parts.append(f"<{paragraph.tag}{start}>" if paragraph.nesting > 0 else f"</{paragraph.tag}>")
        for is_displayed, tokens in groupby(paragraph.children or (), lambda token: token.type in _DISPLAYED):
            if is_displayed:
                parts += [f'<p align="center">{_html(token, formulas)}</p>' for token in tokens]
            elif lines := _running_text(list(tokens), formulas):
                parts.append(f"<p>{lines}</p>")
    return "".join(parts)


def has_formula(text: str) -> bool:
    formulas: list[Formula] = []
    to_html(text, formulas, is_label=True)
    return bool(formulas)


def picture_names(text: str) -> list[str]:
    return _PICTURE.findall(text)


def is_web_address(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


@cache
def _parser(is_label: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt  # a launch without a lesson does not need it
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("zero", {"html": False}).enable("emphasis")
    if not is_label:
        parser.enable(["list", "fence", "backticks", "link"])
        parser.validateLink = is_web_address  # type: ignore[method-assign]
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
    if token.type == "code_inline":
        return f"<code>{html.escape(token.content)}</code>"
    if token.type == "link_open":
        address = str(token.attrs["href"])
        return f'<a href="{html.escape(address)}">' if is_web_address(address) else "<a>"
    if token.tag == "math":
        formulas.append((token.content.strip(), token.type == "math_inline"))
        return f'<img src="formula:{len(formulas) - 1}" style="vertical-align: middle">'
    return _TAGS.get(token.type) or html.escape(token.content)
