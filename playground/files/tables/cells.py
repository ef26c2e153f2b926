"""What a cell's text means: nothing, a comment, a name, or a name guarded against spreadsheets."""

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
# "-" and "none" are fair names for a class, but never numbers.
NO_NUMBER = NO_LABEL | {"-", "--", "–", "—", ".", "..", "na", "n.a.", "NAN", "None", "none", "missing", "\\N"}

COMMENT_MARKS = ("#", "%", "//")
# A whole line that is no data, even where a cell may be any text: a comment, a code fence or Excel's "sep=".
REMARK = re.compile(r'(?m)^(# |// |% |```|"?sep=).*')
_TOTAL = r"(grand |sub)?totals?|sum|summe|gesamt|insgesamt|totale|totaal"
TOTAL = re.compile(rf"(?i){_TOTAL}")
SUMMARY = re.compile(rf"(?i)({_TOTAL}|mean|average|median|count|sd|std|stdev|min|max|mittelwert):?")
GUARD = "'"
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
    """The same for names that differ only in case, in the width of their letters or by a last full stop."""
    return unicodedata.normalize("NFKC", name).casefold().rstrip(" .,") or name


def quoted(text: str) -> str:
    """Users' text, fit for a one-line message."""
    line = "".join(letter if letter.isprintable() else " " for letter in text[:41]).strip()
    return f'"{line[:40]}…"' if len(text) > 40 else f'"{line}"'


def _tidy(text: str) -> str:
    # Names that look alike must be one class, however their accents and spaces are stored.
    return " ".join(unicodedata.normalize("NFC", text).split())
