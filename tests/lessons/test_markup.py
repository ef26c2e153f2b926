import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground.lessons.markup import to_html

OUR_TAGS = re.compile(
    r'</?[pbi]>|<br>|<p align="center">|<img src="formula:\d+" style="vertical-align: middle">'
    r'|</?(ul|ol|li|code|pre|a)>|<ol start="\d+">|<a href="https?://[^"<>]*">'
    r'|<img src="picture:[\w-]+">'
)
PIECES = ["$", "$$", "*", "**", "\\", "\n", " ", "x", "<", ">", '"', "&", '<img src="a.png">', "<a href=a>"]
PIECES += ["![", "](", ")", "\n![](p)\n", "_", "http://a/b", "[", "`", "\n- ", "\n```"]


@pytest.mark.parametrize(
    ("text", "expected", "formulas"),
    [
        (
            "**bold** and *italic*\n\nnext\nline",
            "<p><b>bold</b> and <i>italic</i></p><p>next<br>line</p>",
            [],
        ),
        ("2*3*4 and a * b", "<p>2*3*4 and a * b</p>", []),
        (r"$5 or $6, and \$x\$", "<p>$5 or $6, and $x$</p>", []),
        ("Take $k$. Then", "<p>Take # Then</p>", [("k.", True)]),
        ("If $a*b < c*d$ then", "<p>If # then</p>", [("a*b < c*d", True)]),
        (
            "so $$ x^2 $$ and $y$",
            '<p>so</p><p align="center">#</p><p>and #</p>',
            [("x^2", False), ("y", True)],
        ),
        ("<b>a</b> &amp;", "<p>&lt;b&gt;a&lt;/b&gt; &amp;amp;</p>", []),
        ("a\n![what it shows](picture-1)\nb", '<p>a</p><p align="center">#</p><p>b</p>', []),
        ("a\n$$\nx\n$$\nb", '<p>a</p><p align="center">#</p><p>b</p>', [("x", False)]),
        ("- a\n- $b$", "<ul><li><p>a</p></li><li><p>#</p></li></ul>", [("b", True)]),
        ("3. a", '<ol start="3"><li><p>a</p></li></ol>', []),
        ("`a<$b$`\n```\nif a:\n  *b*\n```", "<p><code>a&lt;$b$</code></p><pre>if a:\n  *b*</pre>", []),
        ("[a](https://example.com/a_b)", '<p><a href="https://example.com/a_b">a</a></p>', []),
        ("**$k$, *or* not**", "<p><b># <i>or</i> not</b></p>", [("k,", True)]),
    ],
)
def test_markup(text, expected, formulas):
    found = []
    assert re.sub("<img[^>]*>", "#", to_html(text, found)) == expected
    assert found == formulas


@pytest.mark.parametrize(
    "text",
    [
        "![](http://example.com/a.png)",
        "![](file:///a.png) ![](../a.png)",
        "Within a line, ![a](name)",
        "[a file](file:///a) [b](../b) [c](javascript:c) <http://example.com> http://example.com",
        "[a]: http://example.com",
        "<script>a</script> <!-- b -->",
        "# a\n> d\n---",
        r"_a_ __b__ C:\*\\ \(x\)",
    ],
)
def test_any_other_markdown_is_shown_as_typed(text):
    assert to_html(text, []) == "<p>" + html.escape(text).replace("\n", "<br>") + "</p>"


@given(st.lists(st.sampled_from(PIECES), min_size=10, max_size=40).map("".join))
def test_no_text_adds_a_tag_of_its_own(text):
    assert not set('<>"') & set(OUR_TAGS.sub("", to_html(text, [])))
