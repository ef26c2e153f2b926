"""What a cell's text means: a missing value, a comment, or the name of a column or class."""

import re
import unicodedata

from .numerals import is_number

# A spreadsheet's error in any language: #DIV/0!, #¡VALOR!, #ИМЯ?, #N/A, Err:502, or ### for a narrow column.
ERROR = re.compile(
    r"#[¡¿]?[^\W\d_a-z][^\sa-z]{1,20}[!?]|#[^\W\d_]/[^\W\d_]|#{3,}|Err:\d{3}"
    r"|#(NV|YOK|BRAK|HIÁNYZIK|NENÍ_K_DISPOZICI|NEDOSTUPNÝ|GETTING_DATA|ERROR)"
)
MISSING = "NA"
NO_LABEL = frozenset({"", "?", MISSING, "N/A", "n/a", "<NA>", "NaN", "nan", "NULL", "null"})
# "-" and "none" may be names of classes, but among numbers they mean "missing".
NO_NUMBER = NO_LABEL | {"-", "--", "–", "—", ".", "..", "na", "n.a.", "NAN", "None", "none", "missing", "\\N"}

COMMENT_MARKS = ("#", "%", "//")
# A line that is never data, even in a table of text: a comment, a code fence or Excel's "sep=".
REMARK = re.compile(r'(?m)^(# |// |% |```|"?sep=).*')
_TOTAL = r"(grand |sub)?totals?|sum|summe|gesamt|insgesamt|totale|totaal"
TOTAL = re.compile(rf"(?i){_TOTAL}")
SUMMARY = re.compile(rf"(?i)({_TOTAL}|mean|average|median|count|sd|std|stdev|min|max|mittelwert):?")
GUARD = "'"  # in front of a name, it makes a spreadsheet keep the name as text
_FORMULA_MARKS = ("=", "+", "-", "@")


def is_word(cell: str) -> bool:
    return cell not in NO_NUMBER and not is_number(cell)


def needs_guard(text: str) -> bool:
    """Whether a spreadsheet, or our own reader, would take this name for something else."""
    core = text.lstrip(GUARD)
    return bool(core) and (
        core.startswith(_FORMULA_MARKS + COMMENT_MARKS)
        or core != _tidy(core)
        or not is_word(core)
        or bool(SUMMARY.fullmatch(core) or ERROR.fullmatch(core))
    )


def name_in(cell: str) -> str:
    """The column name or class name that a cell spells."""
    return cell[1:] if cell.startswith(GUARD) and needs_guard(cell) else _tidy(cell)


def loosely(name: str) -> str:
    """A key that is equal for names that differ only in case, in letter width or by a final full stop."""
    return unicodedata.normalize("NFKC", name).casefold().rstrip(" .,") or name


def quoted(text: str) -> str:
    """The user's text in quotation marks, shortened so that it fits into a message of one line."""
    line = "".join(letter if letter.isprintable() else " " for letter in text[:41]).strip()
    return f'"{line[:40]}…"' if len(text) > 40 else f'"{line}"'


def _tidy(text: str) -> str:
    # Names that look alike must be one class, however their accents and spaces are stored.
    return " ".join(unicodedata.normalize("NFC", text).split())
