"""A lesson's text as HTML. Everything is escaped first, so the only markup is the little that we add."""

import html
import re

_PIECES = re.compile(r"(\\\$|\$\$[^$]+\$\$|\$[^$\s](?:[^$]*[^$\s])?\$(?!\d))")
_EMPHASIS = (
    (re.compile(r"\*\*(?=\S)([^*]+?)(?<=\S)\*\*"), r"<b>\1</b>"),
    (re.compile(r"(?<![\w*])\*(?=\S)([^*]+?)(?<=\S)\*(?![\w*])"), r"<i>\1</i>"),
)
Formula = tuple[str, bool]  # the LaTeX, and whether it stands within a line


def to_html(text: str, formulas: list[Formula]) -> str:
    """Blank lines part paragraphs. Each formula is appended to `formulas`, and shown as the image `formula:N`."""
    paragraphs = []
    for paragraph in filter(str.strip, re.split(r"\n\s*\n", text)):
        parts = []
        for position, piece in enumerate(_PIECES.split(paragraph.strip())):
            if position % 2 == 0 or piece == r"\$":
                parts.append("$" if position % 2 else html.escape(piece).replace("\n", "<br>"))
            else:
                inline = not piece.startswith("$$")
                image = f'<img src="formula:{len(formulas)}" style="vertical-align: middle">'
                parts.append(image if inline else f'</p><p align="center">{image}</p><p>')
                formulas.append((piece.strip("$").strip(), inline))
        joined = "".join(parts)
        for pattern, tags in _EMPHASIS:
            joined = pattern.sub(tags, joined)
        paragraphs.append(f"<p>{joined}</p>")
    return re.sub(
        r"<p>(?:<br>|\s)*(</p>)?", lambda found: "" if found[1] else "<p>", "".join(paragraphs)
    ).replace("<br></p>", "</p>")
