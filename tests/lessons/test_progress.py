import shutil
from dataclasses import replace

import pytest

from playground.lessons.copies import students_copy
from playground.lessons.hand_in import find_work
from playground.lessons.lesson import Lesson, Page, PageContent
from playground.lessons.progress import Progress, pages_done, progress_path, similar_names
from playground.lessons.rules import opening_scene
from playground.lessons.work import Work
from playground.limits import UserError
from playground.render.view import View
from playground.workbench import model_edits
from tests.lessons.homework import FIXTURES, LESSON, PATH, hand_in, revised


def save(progress):
    progress.store(progress.file_bytes(progress.unsaved))
    progress.unsaved.clear()


def visit(home, lesson=LESSON, **pages):
    progress = Progress(lesson).load(home)
    for name, work in pages.items():
        progress.put(int(name[1:]) - 1, work)
    save(progress)
    return progress


@pytest.fixture(autouse=True)
def earlier_work(home):
    visit(home, p2=Work(choice=1, revealed=True), p4=Work(number=60.0, text="Mine"))


def test_work_comes_back_in_either_copy_and_after_a_sentence_was_mended(home):
    for lesson in (LESSON, students_copy(LESSON), revised(LESSON, 3, text="Better words")):
        later = visit(home, lesson)
        assert (later.work[1].choice, later.work[3].text, later.notice) == (1, "Mine", "")
    assert pages_done(home, LESSON.title) == (2, 4)


def test_work_follows_a_revised_page_and_the_student_is_told_once(home):
    options = LESSON.pages[1].content.prediction.options
    lesson = revised(LESSON, 1, prediction={"options": options[::-1]})
    lesson = lesson._replace(pages=lesson.pages[1:])
    later = visit(home, lesson)
    assert later.work[0].choice == 0 and later.work[2].text == "Mine" and "check it on page 1" in later.notice
    assert visit(home, lesson).notice == "" and visit(home).work[1].choice == 1


def test_work_that_has_lost_its_page_is_set_aside_and_returns_with_it(home):
    for lesson in (LESSON._replace(pages=LESSON.pages[:3]), revised(LESSON, 3, writing=None)):
        assert [aside.work.text for aside in visit(home, lesson).set_aside] == ["Mine"]
    assert visit(home).work[3].text == "Mine"


def test_work_follows_a_page_that_is_renamed(home):
    later = visit(home, revised(LESSON, 3, title="Another title"))
    assert (later.work[3].text, later.set_aside) == ("Mine", [])


def test_revised_pages_of_one_title_keep_their_own_work(home):
    def lesson(scene):
        pages = (PageContent(title="Same", writing={"question": question}) for question in "ab")
        return Lesson("Twins", tuple(Page(content, scene) for content in pages))

    visit(home, lesson(LESSON.pages[1].scene), p1=Work(text="A"), p2=Work(text="B"))
    other = model_edits.change_settings(LESSON.pages[1].scene, 0, k=17)
    assert [work.text for work in visit(home, lesson(other)).work] == ["A", "B"]


def test_a_lost_page_is_mentioned(home):
    assert "1 page that it no longer has" in visit(home, LESSON._replace(pages=LESSON.pages[:3])).notice


def test_two_windows_keep_each_others_pages(home):
    first, second = Progress(LESSON).load(home), Progress(LESSON).load(home)
    first.put(3, Work(text="First"))
    second.put(1, Work(choice=0))
    save(first)
    save(second)
    assert (visit(home).work[3].text, visit(home).work[1].choice) == ("First", 0)


def edit(progress, index, **fields):
    progress.put(index, progress.work[index]._replace(**fields))
    save(progress)


def with_k(k):
    return model_edits.change_settings(LESSON.pages[2].scene, 0, k=k)


def test_a_window_that_only_looks_at_a_page_leaves_the_other_windows_work(home):
    visit(home, p3=Work(scene=with_k(5)))
    first, second = Progress(LESSON).load(home), Progress(LESSON).load(home)
    edit(first, 2, scene=with_k(3), hints=2, solved=True)
    edit(first, 3, text="Newer", number=61.0)
    edit(second, 2, seen=True, hints=1, scene=replace(with_k(5), view=View(0, 1, 0, 1)))
    edit(second, 3, seen=True, number_is_right=True)
    later = visit(home)
    assert later.work[2] == Work(scene=with_k(3), hints=2, solved=True, seen=True)
    assert later.work[3] == Work(text="Newer", number=61.0, seen=True)
    assert later.set_aside == [] and pages_done(home, LESSON.title) == (2, 4)
    assert second.catch_up() and second.work == later.work and "another window" in second.notice
    edit(second, 3, text="Newest")
    assert not second.catch_up() and visit(home).set_aside == []


def test_a_scene_that_is_stored_only_for_its_run_does_not_replace_an_edited_one(home):
    first, second = Progress(LESSON).load(home), Progress(LESSON).load(home)
    edit(first, 2, scene=with_k(3))
    edit(second, 2, scene=opening_scene(LESSON.pages[2]))
    assert visit(home).work[2].scene == with_k(3) and not visit(home).set_aside


def test_two_windows_keep_each_others_parts_of_one_page(home):
    first, second = Progress(LESSON).load(home), Progress(LESSON).load(home)
    edit(first, 3, text="First")
    edit(second, 3, number=7.0)
    edit(first, 3, text="First, and more")
    assert visit(home).work[3] == Work(number=7.0, text="First, and more") and not visit(home).set_aside


def test_an_answer_that_another_window_replaces_is_set_aside(home):
    first, second = Progress(LESSON).load(home), Progress(LESSON).load(home)
    edit(first, 3, text="First")
    for text in ("Sec", "Second"):
        edit(second, 3, text=text)
    later = visit(home)
    assert (later.work[3].text, [aside.work.text for aside in later.set_aside]) == ("Second", ["First"])
    assert second.catch_up() and second.set_aside == later.set_aside and "Summary" in second.notice


def test_starting_over_clears_the_file(home):
    progress = Progress(LESSON).load(home)
    progress.start_over()
    save(progress)
    assert visit(home).work == [Work()] * 4 and not visit(home).set_aside


@pytest.mark.parametrize(
    ("typed", "is_offered"),
    [
        ("Jose Garcia", True),
        ("José García\u200b", True),
        ("\ufeffJo\u00adsé García", True),
        ("Garcia, Jose", True),
        ("José Gracía", True),
        ("José García López", True),
        ("JOSÉ  GARCÍA", False),  # it opens that work anyway
        ("Maria Garcia", False),
        ("Ada", False),
    ],
)
def test_work_under_another_spelling_of_the_name_is_found(home, typed, is_offered):
    lesson = LESSON._replace(personal=True)
    edit(Progress(lesson, typed).load(home), 0, seen=True)  # an empty visit is no work
    edit(Progress(lesson, "José García").load(home), 3, text="Mine")
    assert similar_names(home, lesson.title, typed) == (["José García"] if is_offered else [])
    assert similar_names(home, "Another lesson", typed) == []


def test_a_file_without_its_name_is_found_by_the_name_last_typed(home):
    shutil.copy(FIXTURES / "format-1.progress", progress_path(home, LESSON.title, "José García"))
    assert similar_names(home, LESSON.title, "Jose Garcia", "José García") == ["José García"]


@pytest.mark.parametrize("content", [b"{", b'{"format": 9}', b'{"format": 1, "work": 3}'])
def test_a_file_that_cannot_be_read_is_kept_and_named(home, content):
    progress_path(home, LESSON.title).write_bytes(content)
    notice = visit(home).notice
    assert [path.read_bytes() for path in (home / "progress").iterdir() if path.name in notice] == [content]


def test_opening_a_hand_in_sets_other_work_aside(home):
    lesson, work = find_work(str(FIXTURES / "format-1.handin"))
    progress = Progress(lesson).load(home).take(work)
    assert progress.work[2].scene.models[0].learner.k == 3 and "set aside" in progress.notice
    save(progress)
    assert [aside.work.text for aside in visit(home).set_aside] == ["Mine"]


def test_a_hand_in_without_its_lesson_finds_it_beside_itself(tmp_path):
    path = hand_in(tmp_path / "a.handin")
    with pytest.raises(UserError, match="same folder"):
        find_work(str(path))
    shutil.copy(PATH, tmp_path)
    assert find_work(str(path))[0] == LESSON


def test_the_fixture_of_format_1_opens_whole(home):
    shutil.copy(FIXTURES / "format-1.progress", progress_path(home, LESSON.title))
    progress = Progress(LESSON).load(home)
    assert (progress.index, progress.done, progress.work[3].text) == (2, 4, "Because they all vote.")
    assert progress.work[2].scene.models[0].learner.k == 3
