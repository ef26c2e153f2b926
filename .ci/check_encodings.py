"""Report every call that reads or writes text without naming an encoding.

Such a call uses UTF-8 on Linux and macOS, but a local code page on Windows. Ruff's rule PLW1514 checks
`open`. It checks a path's methods only where it can infer the type, so it misses
`(folder / name).read_text()`. This script goes by the name of the method.
"""

import ast
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
# The position at which each method takes its encoding.
ENCODING_POSITION = {"read_text": 0, "write_text": 1, "open": 2}


def lacks_encoding(call: ast.Call) -> bool:
    keywords = {keyword.arg: keyword.value for keyword in call.keywords}
    if "encoding" in keywords:
        return False
    for name in ("text", "universal_newlines"):  # as the functions of `subprocess` take them
        if isinstance(value := keywords.get(name), ast.Constant) and value.value is True:
            return True
    if not isinstance(call.func, ast.Attribute) or call.func.attr not in ENCODING_POSITION:
        return False
    if len(call.args) > ENCODING_POSITION[call.func.attr]:
        return False
    if call.func.attr != "open":
        return True
    # Dialogs and lessons have a method `open` too, so only a call that names a text mode counts.
    mode = call.args[0] if call.args else keywords.get("mode")
    return isinstance(mode, ast.Constant) and mode.value in ("r", "w", "a", "x", "r+", "w+", "a+", "rt", "wt")


def calls_without_encoding(source: str) -> list[ast.Call]:
    return [
        node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call) and lacks_encoding(node)
    ]


def main() -> int:
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "*.py", "*.spec"]
    names = subprocess.check_output(command, cwd=ROOT, encoding="utf-8").splitlines()
    faults = [
        f'{name}:{call.lineno}: add encoding="utf-8"'
        for name in names
        if (ROOT / name).exists()
        for call in calls_without_encoding((ROOT / name).read_text(encoding="utf-8"))
    ]
    print("\n".join(faults) or "Every call names its encoding.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
