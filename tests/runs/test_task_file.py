import pytest

from coachtui.errors import CoachError
from coachtui.runs.task import find_task, load_task, names_a_task

HEAD = 'version = 1\nverify = "true"\n'
SESSION = '[[sessions]]\nrequest = "Go."\n'
STEP = HEAD + SESSION + "[[sessions.steps]]\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_a_file_saved_on_another_system_reads_the_same(project, encoding, line_end):
    text, path = STEP + "run = '''\necho café\nls\n'''\n", project / "task.toml"
    path.write_text(text, encoding="utf-8")
    plain = load_task(str(path))
    path.write_bytes(text.replace("\n", line_end).encode(encoding))
    assert load_task(str(path)) == plain
    assert plain.sessions[0].script[0].arguments == {"command": "echo café\nls"}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "version: missing"),
        ("version = 2\nnovel = 1", "version: this coachtui reads version 1, not 2"),
        ("version = 1\nverify = ", "not valid TOML"),
        ("version =\xa01", r"(at line 1, column 10): 'version =\xa01'"),
        ("version = 1\n" + SESSION, "verify: missing"),
        (HEAD, "sessions: missing"),
        (HEAD + "[sessions]", "sessions: must be a list of tables"),
        (HEAD + "windw = 3\n" + SESSION, "windw: unknown key; did you mean window?"),
        (HEAD + "window = 0\n" + SESSION, "window: must be 1 or more"),
        (HEAD + 'files = {"../x" = ""}\n' + SESSION, "files.../x: must be a plain relative path"),
        (HEAD + 'files = {"/x" = ""}\n' + SESSION, "files./x: must be a plain relative path"),
        (HEAD + 'files = {a.txt = ""}\n' + SESSION, "files.a: a file name with a dot needs quotes"),
        (HEAD + 'files = {a = "", "a/b" = ""}\n' + SESSION, "files.a: is both a file and a folder"),
        (HEAD + 'tools.edit.run = "true"\n' + SESSION, "tools.edit: is the name of a built-in tool"),
        (HEAD + 'tools.t = {run = "true", parameters = ["PATH"]}\n' + SESSION, "tools.t: 'PATH' must be a name"),
        (STEP, "sessions[1].steps[1]: a step needs exactly one of"),
        (STEP + "run = 3", "sessions[1].steps[1].run: must be text"),
        (STEP + 'tool = "edt"', "steps[1].tool: no tool is called 'edt'; did you mean edit?"),
        (STEP + 'tool = "read"', "steps[1].args.path: missing"),
        (STEP + 'run = "a"\nargs = {}', "steps[1].args: goes only with tool"),
        (STEP + 'run = "a"\nif_reminded = "x"', "if_reminded and instead go together"),
        (STEP + 'run = "a"\nif_reminded = ""\ninstead = [{run = "b"}]', "steps[1].if_reminded: must be text"),
        (STEP + 'run = "a"\nif_reminded = "x"\ninstead = [{rn = "b"}]', "steps[1].instead[1].rn: unknown key"),
        (STEP + 'finish = ""\n[[sessions.steps]]\nrun = "a"', "steps[1].finish: only the last step"),
    ],
)
def test_a_fault_is_named_with_file_and_place(project, text, complaint):
    (project / "task.toml").write_text(text)
    with pytest.raises(CoachError) as caught:
        find_task("task.toml")
    assert str(caught.value).startswith("task.toml: ") and complaint in str(caught.value)


@pytest.mark.parametrize(
    ("name", "complaint"), [("gone.toml", "No such file"), ("./", "directory"), ("forbiden-path", "forbidden-path?")]
)
def test_a_missing_task_is_one_line(name, complaint):
    with pytest.raises(CoachError, match=complaint):
        find_task(name)


def test_a_request_is_told_from_a_task():
    assert names_a_task("mine.toml", or_a_request=True) and names_a_task("stay-silent", or_a_request=True)
    assert not names_a_task("tidy up pyproject.toml", or_a_request=False)
    assert names_a_task("typo", or_a_request=False) and not names_a_task("continue", or_a_request=True)
