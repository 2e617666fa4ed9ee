"""Notes that call work uncommitted, and what git says to them."""

import pytest
from doctor_banks import HEALTHY, active, codes, places

from helpers import commit_all, git, write_tree

CODE = "stale-uncommitted-marker"
MARKED = active("# Now\n\n- The parser is done, not committed yet.\n") | {"parser.py": "1\n"}


@pytest.mark.parametrize(
    "text",
    [
        "Check for uncommitted changes before a release.",
        "Do not commit unless asked.",
        "The .env file is not committed to the repository.",
        "Stop if the work is not committed yet.",
        "커밋 전에 테스트를 실행한다.",
        "避免堆积大量未提交改动",
        "Sample:\n```\nnot committed yet\n```",
    ],
)
def test_talk_of_commits_is_no_marker(text):
    assert CODE not in codes(active(text))


@pytest.mark.parametrize(
    "text",
    [
        "Login form: NOT YET COMMITTED",
        "Login form (uncommitted)",
        "HENÜZ COMMIT YOK",
        "HENÜZ COMMİT YOK",
        "로그인 수정은 아직 커밋하지 않음",
        "登录修复尚未提交",
        "ログイン修正（未コミット）",
        "Правки ещё не закоммичены",
        "Cambios aún sin commit",
        "Ainda não commitado",
        "Noch nicht committet",
        "Pas encore commité",
        "Chưa commit",
    ],
)
def test_markers_in_every_language(text):
    assert places(active(f"# Now\n\n- {text}\n"), CODE) == [".ai/active-context.md:3"]


def test_a_decision_tells_of_its_own_day():
    assert codes(HEALTHY | {".ai/story/2026-01-05-a.md": "# A\n\nNot committed yet.\n"}) == set()


@pytest.mark.parametrize("folder", ["", "packages/shop"])
def test_git_decides(tmp_path, folder):
    project = write_tree(tmp_path / folder, MARKED)
    commit_all(tmp_path)
    assert CODE in codes(project)
    write_tree(project, {".ai/roadmap.md": "Only the notes changed.\n"})
    assert CODE in codes(project)
    write_tree(project, {"parser.py": "2\n"})
    assert CODE not in codes(project)
    commit_all(tmp_path)
    write_tree(project, {"other.py": "3\n"})
    assert CODE in codes(project)


def test_a_note_that_is_itself_uncommitted_stands(tmp_path):
    commit_all(write_tree(tmp_path, HEALTHY | {"parser.py": "1\n"}))
    assert CODE not in codes(write_tree(tmp_path, MARKED))


def test_asking_git_runs_no_filter_of_the_repository(tmp_path):
    commit_all(write_tree(tmp_path, MARKED | {".gitattributes": "*.py filter=mine\n"}))
    git(tmp_path, "config", "filter.mine.clean", "touch ran; cat")
    git(tmp_path, "config", "filter.mine.required", "true")
    write_tree(tmp_path, {"parser.py": "2\n"})
    assert CODE not in codes(tmp_path)
    assert not (tmp_path / "ran").exists()
