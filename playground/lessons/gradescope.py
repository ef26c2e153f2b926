"""The results file that a Gradescope autograder leaves for one student."""

from typing import Any

from playground.lessons.mark_sheet import MarkSheet


def refusal(reason: str) -> dict[str, Any]:
    """The student sees this at once, and can send the right file."""
    return {"score": 0, "output": reason, "visibility": "visible"}


def results(sheet: MarkSheet) -> dict[str, Any]:
    """The marks are hidden until they are published, or students could find answers by trying them all."""
    if len(marked := [row for row in sheet.rows if row.pages]) > 1:
        return refusal("There are several hand-ins. Send only one.")
    if not marked:
        return refusal(" ".join(f"{row.file}: {row.remark}" for row in sheet.rows))
    row, tests = marked[0], []
    for at, (content, _) in enumerate(sheet.lesson.pages):
        if content.out_of:
            test = {"name": content.title or f"Page {at + 1}", "number": str(at + 1)}
            output = "The written answer is marked by hand." if sheet.is_unread(row, at) else ""
            tests.append(
                test | {"score": sheet.score(row, at), "max_score": content.out_of, "output": output}
            )
    return {
        "score": sheet.total(row),
        "output": f"The hand-in of {row.name or 'an unnamed student'} was received.",
        "visibility": "after_published",
        "tests": tests,
    }
