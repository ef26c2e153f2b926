"""Calling a user's functions in the child: results, errors, limits and isolation."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from algorithms.core.editable import Indices, RuleError
from algorithms.core.interruption import also_at_checkpoints
from playground.sandbox import process, wire
from playground.sandbox.results import conformed
from playground.sandbox.sandbox import Sandbox

MISTAKES = {
    "X @ np.ones(2)": "X has the shape (4, 3), and np.ones(2) has the shape (2,)",
    "X[0] += X[:, 0]": "X[0] has the shape (3,), and X[:, 0] has the shape (4,)",
    "X[0] = X[:, 0]": "X[0] has the shape (3,), and X[:, 0] has the shape (4,)",
    "np.vstack([X, X.T])": "X has the shape (4, 3), and X.T has the shape (3, 4)",
    "X.dot(X)": "X has the shape (4, 3), and X has the shape (4, 3)",
    "X[9]": "Index 9 is out of bounds for axis 0 with size 4: X has the shape (4, 3)",
    "1 if X > 0 else 2": ".any(), .all()",
    "math.pi": "import math",
    "lenn(X)": "Did you mean len?",
    "1 / 0": "divides by zero",
    "{}[1]": "no key 1",
    "np.ones((10**6, 10**6))": "memory",
    "np.ones((10**10, 10**10))": "memory",
    "f = lambda: f(); f()": "recursion ends",
    "while True: print(X)": "printed more than",
    "while True: print(end='')": "printed more than",
    "np.ndarray((2,), float)": "Use np.array",
    "type(X)((2,))": "Use np.array",
    "np.r_['X']": "not text",
    "return len": "should give numbers or arrays",
    "return np.array([None])": "should give numbers or arrays",
    "a = []; a.append(a); return a": "nested too deeply",
}


def test_a_mistake_gives_its_line_and_one_sentence():
    functions = (f"def f{number}(X):\n    {body}\n" for number, body in enumerate(MISTAKES))
    with Sandbox("import numpy as np\n" + "".join(functions)) as sandbox:
        for number, words in enumerate(MISTAKES.values()):
            with pytest.raises(RuleError) as raised:
                sandbox.call(f"f{number}", [np.ones((4, 3))])
            assert words in raised.value.reason
            assert raised.value.line == 3 + 2 * number


@pytest.mark.parametrize("endless", ["while True: x = 1", "x = 9 ** 9 ** 9 ** n"])
def test_endless_work_is_ended_and_the_next_call_works(endless):
    with Sandbox(f"def slow(n):\n    {endless}\ndef quick():\n    return 7\n", seconds=0.2) as sandbox:
        with pytest.raises(RuleError, match=r"Line 2: The code ran for more than 0\.2 s"):
            sandbox.call("slow", [1])
        assert sandbox.call("quick", []) == 7


def test_a_checkpoint_interrupts_the_wait_and_ends_the_child():
    def interrupt():
        raise KeyboardInterrupt

    with Sandbox("def f():\n    while True: pass\n", seconds=1000) as sandbox:
        child = sandbox._child
        with also_at_checkpoints(interrupt), pytest.raises(KeyboardInterrupt):
            sandbox.call("f", [])
        assert not child.is_alive


def test_the_child_ends_when_the_program_does():
    with Sandbox("def f():\n    try:\n        yield 1\n    finally:\n        while True: pass\n") as sandbox:
        next(sandbox.steps("f", []))
        sandbox._child._process.stdin.close()
        assert sandbox._child._process.wait(20) == 0


def test_steps_are_copies_and_come_with_what_they_printed():
    code = (
        "def f(x):\n    for i in range(600):\n        x += 1\n        print(i)\n        yield x\n    x[9]\n"
    )
    seen = []
    with Sandbox(code) as sandbox, pytest.raises(RuleError, match="Line 6"):
        seen.extend((x[0], sandbox.take_printed()) for x in sandbox.steps("f", [np.zeros(1)]))
    assert seen == [(i + 1, f"{i}\n") for i in range(600)]


def test_each_text_has_its_own_process_and_each_use_starts_afresh():
    code = "import numpy as np\nseen = []\ndef f():\n    seen.append(np.random.rand())\n    return seen\n"
    results, children = [], []
    for text in (code, code, f"{code}\n"):
        with Sandbox(text) as sandbox:
            results.append(sandbox.call("f", []))
            children.append(sandbox._child)
    assert results[0] == results[1] == results[2]
    assert children[0] is children[1] is not children[2]
    assert len(process._idle) <= process.MAX_IDLE + 1


def test_a_random_generator_moves_on():
    ours, alone = np.random.default_rng(1), np.random.default_rng(1)
    with Sandbox("def f(rng):\n    return rng.normal(size=3)\n") as sandbox:
        assert_array_equal(sandbox.call("f", [ours]), alone.normal(size=3))
    assert ours.random() == alone.random()


def test_functions_that_import_on_first_use_work():
    code = """import numpy as np
def f(x):
    np.set_printoptions(precision=2)
    print(x, repr(x), x.dtype, np.finfo(float), np.float32(1), x.astype(str), f"{x[0]:.1f}")
    np.polyfit(x, x, 1), np.percentile(x, 5), np.nanmean(x), np.isin(x, x), np.histogram(x), np.pad(x, 1)
    np.random.default_rng().multivariate_normal(x, np.eye(3)), np.vectorize(abs)(x), np.setdiff1d(x, x)
    return np.median(np.unique(x))
"""
    with Sandbox(code) as sandbox:
        assert sandbox.call("f", [np.arange(3.0)]) == 1


def test_a_trace_has_each_variable_beside_its_line():
    code = "def f(x, n):\n    total = 0\n    for i in range(n):\n        x[0] += 1\n        yield x[:2]\n"
    with Sandbox(code) as sandbox:
        found = {each[:2]: each[2:] for each in sandbox.trace("f", [np.zeros(3), 5], 2)}
    assert found[1, "n"] == (None, "5")
    assert found[2, "total"] == (None, "0")
    assert found[3, "i"] == (None, "2")
    assert found[4, "x"] == ((3,), "[3, 0, 0]")
    assert found[5, "yield"] == ((2,), "[3, 0]")


@pytest.mark.parametrize(
    "text",
    [
        b"[",
        b"{}",
        b'["os"]',
        b'["array", "|O", [1]]',
        b'["array", "<f8", [2]]',
        b'["array", "<f8", [-1]]',
        b'["rng", 3]',
        b'["dict", 1]',
        b"[" * 5000,
    ],
    ids=range(9),
)
def test_a_damaged_message_is_refused(text):
    with pytest.raises(ValueError):
        wire.unpack(text, bytes(8))


@pytest.mark.parametrize(
    ("result", "like", "words"),
    [
        (np.ones((2, 3)), np.ones((3, 2)), r"the shape \(2, 3\), but should have the shape \(3, 2\)"),
        ([0, 3], Indices(3, (2,)), "from 0 to 2, but holds 3"),
        (0.5, Indices(3), "holds 0.5"),
        ([np.nan], np.ones(1), "NaN"),
        ("a", 1.0, "real numbers"),
        ([[1], [1, 2]], np.ones(2), "different shapes"),
        (1.0, (1.0, 2.0), "one number, but should be 2 values"),
    ],
)
def test_a_result_of_the_wrong_form_is_refused(result, like, words):
    with pytest.raises(RuleError, match=words):
        conformed(result, like, "It")
