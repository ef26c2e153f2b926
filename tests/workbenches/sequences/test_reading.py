import json

import openpyxl
import pytest

from playground.cli import main
from playground.limits import UserError
from playground.workbenches.sequences import reading

NAMES = ("zoë", "anna", "renée, jr")
PAIRS = ("007\t700", "NA\tAN", "1.50\t05.1")


@pytest.fixture
def read(tmp_path):
    def read_one(content, name="text.txt", paired=None, **choices):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return reading.read_examples(path, paired, choices, lambda _: None)

    return read_one


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n", " \n\n", "\u2028"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_any_line_ends_and_marks_give_the_same_lines(read, end, encoding):
    found = read((end.join(NAMES) + end).encode(encoding))
    assert (found.examples.lines, found.examples.paired, found.notes) == (NAMES, False, ())


@pytest.mark.parametrize(
    "line", ["שלום עולם", "春眠不觉晓", "नमस्ते", "🙂🙃", "<b>x</b>", "# 1", "=1+1", '"a', "name"]
)
def test_a_single_line_in_any_script_is_read_as_it_stands(read, line):
    assert read(line).examples.lines == (line,)


def test_prose_with_commas_or_indents_is_no_table(read):
    assert read("One, two\nThree, four\n").examples.lines == ("One, two", "Three, four")
    assert not read("\tOne\n\tTwo\n").examples.paired


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", "007\t700\nNA\tAN\n1.50\t05.1"),
        ("a.txt", "input\toutput\n007\t700\n\nNA\tAN\n1.50\t05.1\n"),
        ("a.csv", 'input,output\r\n"007",700\r\nNA,AN\r\n1.50,05.1\r\n,\r\n'),
        ("a.tsv", "output\tinput\t\n700\t007\t\nAN\tNA\t\n05.1\t1.50\t\n"),
        ("a.csv", "input;output\n007;700\nNA;AN\n1.50;05.1\n"),
        ("a.csv", ",input,output\n0,007,700\n1,NA,AN\n2,1.50,05.1\n"),
    ],
)
def test_pairs_stay_text(read, name, content):
    assert read(content, name).examples.lines == PAIRS


def test_speech_marks_in_sentence_pairs_are_text(read):
    lines = ('"Hi," I said.\t"Hallo", sagte ich.', '"Go\tGeh"', "Yes.\tJa.", '"No."\t"Nein."')
    assert read("\n".join(lines), header="no").examples.lines == lines
    assert read('"a, b"\t"say ""b"""\nc\td\n', header="no").examples.lines == ('a, b\tsay "b"', "c\td")


def test_spaces_never_part_the_cells(read):
    with pytest.raises(UserError, match="two columns"):
        read("input,output\n,cba\n,700\n,olleh\n,dc ba\n", "a.csv")


def test_a_workbook(read, tmp_path):
    book = openpyxl.Workbook()
    for row in ("input\toutput", *PAIRS):
        book.active.append(row.split("\t"))
    book.save(tmp_path / "b.xlsx")
    assert read((tmp_path / "b.xlsx").read_bytes(), "a.xlsx").examples.lines == PAIRS


def test_a_table_of_one_column_loses_its_heading_and_quotes(read):
    assert read('name\nzoë\nanna\n"renée, jr"\n', "a.csv").examples.lines == NAMES


def test_columns_are_chosen_or_the_guess_is_told(read):
    table = "english,german,french\none,eins,un\ntwo,zwei,\nsix,sechs,six\n"
    assert "has 3 columns" in read(table, "a.csv", header="yes").notes[0]
    chosen = read(table, "a.csv", header="yes", x="french", y="1")
    assert (chosen.examples.lines, chosen.skipped) == (("un\tone", "six\tsix"), 1)


@pytest.mark.parametrize(
    ("content", "paired", "cause"),
    [
        (" \n\n", None, "empty"),
        ("abc\ndef\n", True, "two columns"),
        (bytes(range(256)) * 4, None, "binary|not"),
        ("a\n" * 200_001, None, "200,000 lines"),
        ("a" * 3_000_001, None, "3,000,000 characters"),
    ],
    ids=["blank", "no outputs", "binary", "lines", "characters"],
)
def test_what_cannot_be_read_gets_a_sentence(read, content, paired, cause):
    with pytest.raises(UserError, match=cause):
        read(content, paired=paired)


def test_fit_scores_a_test_file_and_names_its_new_symbols(tmp_path, capsys):
    (tmp_path / "a.txt").write_text("ab\n\nab\n", encoding="utf-8")
    (tmp_path / "b.txt").write_text("ab\nabz\n", encoding="utf-8")
    files = [str(tmp_path / "a.txt"), "--test", str(tmp_path / "b.txt")]
    assert main(["fit", *files, "--model", "ngram", "--set", "smoothing=1", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["rows"] == 2 and "“z”" in report["notes"][0]
    assert report["measures"]["train_loss"] == pytest.approx(0.5108256)  # −ln((2 + 1) / (2 + 3))
    assert report["measures"]["test_loss"] == pytest.approx((5 * 0.5108256 + 1.0986123) / 6)


@pytest.mark.parametrize(
    "content",
    [
        "name,\nanna,\n#bob,\nmary ann,\n",
        "name;;\nanna;;\n;;\n#bob;;\nmary ann;;\n",
        'Class list\n""\nname\nanna\n#bob\nmary ann\n',
        "Class list\n\nname\nanna\n#bob\nmary ann\n",
        "# Exported today\n# by me\nname\nanna\n#bob\nmary ann\n",
        "sep=,\nname\nanna\n#bob\nmary ann\n",
        "```csv\nanna\n#bob\nmary ann\n```\n",
    ],
)
def test_what_surrounds_a_table_of_one_column_is_not_learned(read, content):
    assert read(content, "a.csv").examples.lines == ("anna", "#bob", "mary ann")


def test_lines_above_a_column_are_noted_and_plain_text_keeps_them(read):
    assert read("# Poems\nname\nanna\n", "a.csv").notes == ("Line 1 was left out (a title or a comment).",)
    assert read("# Poems\nname\nanna,\n").examples.lines == ("# Poems", "name", "anna,")
    assert read("cat\nword\ndog\n", "a.csv").examples.lines == ("cat", "word", "dog")


@pytest.mark.parametrize("around", ["# Exported today\n# by me\n{}", "```txt\n{}\n```\n"])
def test_remarks_do_not_turn_a_few_pairs_into_lines(read, around):
    found = read(around.format("\n".join(PAIRS))).examples
    assert (found.lines, found.paired) == (PAIRS, True)


@pytest.mark.parametrize("header", ["name\n", "input,output\n", "english,french\n"])
def test_a_header_alone_is_refused(read, header):
    with pytest.raises(UserError, match="a header, but no rows"):
        read(header, "a.csv")


def test_naming_a_column_shows_that_the_first_row_is_a_header(read):
    text = "English,French\nthe cat,le chat\nthe dog,le chien\n"
    assert read(text, "a.csv", x="french", y="english").examples.lines == (
        "le chat\tthe cat",
        "le chien\tthe dog",
    )
    assert read("1,2\n3,4\n", "a.csv", x="2", y="1").examples.lines == ("2\t1", "4\t3")


@pytest.mark.parametrize("header", ["english,french", "English words/sentences,French words/sentences"])
def test_languages_are_a_header(read, header):
    assert read(f"{header}\na cat,un chat\n", "a.csv").examples.lines == ("a cat\tun chat",)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "singular,plural\ncat,cats\nmouse,mice\n"),
        ("a.tsv", "en\tfr\na cat\tun chat\na dog\tun chien\n"),
    ],
)
def test_a_first_row_that_may_well_be_a_header_is_asked_about(read, name, content):
    with pytest.raises(UserError, match=r"Line 1 has .* \(--header yes or no\)"):
        read(content, name)
    for answer, count in (("yes", 2), ("no", 3)):
        found = read(content, name, header=answer)
        assert (len(found.examples.lines), found.notes) == (count, ())


@pytest.mark.parametrize(("name", "content"), [("a.tsv", "ab\tba\ncd\tdc\n"), ("a.csv", "city\nRome\n")])
def test_a_first_row_that_could_be_a_header_gets_a_note(read, name, content):
    assert read(content, name).notes == (
        "Line 1 was read as data. If it names the columns, say so (--header yes).",
    )


SENTENCES = (
    "See you soon.",
    "Win a prize!",
    "The bus is late.",
    "Bring the key.",
    "Lunch at noon?",
    "Call us.",
)


@pytest.mark.parametrize("paired", [False, None])
@pytest.mark.parametrize(
    ("header", "row", "left_out"),
    [
        ("v1,v2,,,", "{kind},{text},,,", '"v1" (labels)'),
        ("", "{kind}\t{text}", '"column 1" (labels)'),
        ("review,sentiment", "{text},{kind}", '"sentiment" (labels)'),
        ("id,text,author", "id{number},{text},{kind}", '"id" (ids), "author" (labels)'),
        ("", "{number}\t{kind}\t{text}", '"column 1" (numbers or dates), "column 2" (labels)'),
    ],
)
def test_labels_and_ids_are_not_learned_as_text(read, header, row, left_out, paired):
    rows = (
        row.format(kind=("ham", "spam")[n % 2], text=text, number=7 * n + 3)
        for n, text in enumerate(SENTENCES)
    )
    found = read("\n".join([header, *rows]), "a.csv", paired)
    assert found.examples.lines == SENTENCES
    assert any(
        f"leaves out {left_out}. To read others, name them (--x, --y)." in note for note in found.notes
    )


def test_sentence_pairs_with_their_ids(read):
    found = read("71\tLet us go.\t305\tVamos.\n90\tIt is late.\t411\tEs tarde.\n", "a.tsv")
    assert found.examples.lines == ("Let us go.\tVamos.", "It is late.\tEs tarde.")


@pytest.mark.parametrize(
    "lines", [("12\ttwelve", "3\tthree"), ("abba\tyes", "abab\tno", "baab\tyes", "aabb\tno")]
)
def test_numbers_and_classes_may_be_one_side_of_a_pair(read, lines):
    assert read("\n".join(lines), "a.tsv").examples.lines == lines


def test_rows_with_an_empty_cell_are_named(read):
    assert read("input,output\na,b\nc,\n\n,d\ne,f\n", "a.csv").notes == (
        "Lines 3, 5 were left out (an empty cell).",
    )
