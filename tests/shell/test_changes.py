import pytest

from coachtui.shell.command import Change
from coachtui.shell.parse import parse

DIFF = "--- a/lib/x.c\n+++ b/lib/x.c\n@@ -1 +1 @@\n-a\n+b\n--- a/old\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n"
ENVELOPE = (
    "*** Begin Patch\n*** Add File: n\n+hi\n*** Update File: a\n*** Move to: b\n*** Update File: c\n*** End Patch"
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a > o 2>> e; b >/dev/null 2>&1 >&2 < i", "write o, append e"),
        ("cd d && a && b > o", "write d/o"),
        ("a | tee -a x y", "append x, append y"),
        ("sed -i.bak -e s/a/b/ x; sed -i '' s/a/b/ y; sed -Ei s/a/b/ z; sed -n 1p w", "edit x, edit y, edit z"),
        ("perl -0pi -e 's/a/b/' x; perl -ne print y", "edit x"),
        ("cp -r a b; cp a b d; mv x d/", "write b, write d/a, write d/b, delete x, write d/x"),
        ("sudo rm -rf -- -a b", "delete -a, delete b"),
        ("touch a; truncate -s 0 b; ln -sf t c; dd if=x of=d", "append a, edit b, write c, write d"),
        ("install -m 755 a b; install -d c; ./install x y", "write b"),
        ("curl -sSLo a u; wget -O b u; wget -qO- u; gcc -fopenmp -O2 m.c -o c", "write a, write b, write c"),
        ("git -C r mv a b; git rm c; git rm --cached d", "delete r/a, write r/b, delete c"),
        ("git checkout -- a; git checkout b.py; git checkout main; git checkout v1.2", "restore a, restore b.py"),
        ("git restore a; git restore --staged b", "restore a"),
        (f"git apply <<'E'\n{DIFF}E", "edit lib/x.c, delete old"),
        (f"git apply --check <<'E'\n{DIFF}E", ""),
        (f"cat > p <<'E'\n{DIFF}E\npatch -p1 < p", "write p, edit lib/x.c, delete old"),
        (f"apply_patch <<'E'\n{ENVELOPE}\nE", "write n, delete a, write b, edit c"),
        ("find t -name '*.py' | xargs sed -i s/a/b/", "edit t/**/*.py"),
        ("find build -name '*.o' -delete", "delete build/**/*.o"),
        ("""python -c 'p = "a"; s = open(p).read(); open(p, "w").write(s); open("b", mode="a")'""", "edit a, append b"),
        ("""python -c 'd = Path("d"); (d / "a").write_text(""); os.remove("b")'""", "write d/a, delete b"),
        ("""python -c 'print("open(1, 2)"); open("a"); open(name, "w"); Image.open("x.png")'""", ""),
        ("""node -e 'const p = "a"; fs.writeFileSync(p, s); fs.appendFileSync("b", s)'""", "write a, append b"),
        ("""node -e 'fs.readFileSync("a") // fs.rmSync("b")'""", ""),
        ("echo 'rm a > b'; grep '>' c; [[ a > b ]]; (( a > 1 ))", ""),
    ],
)
def test_changes(text, expected):
    assert ", ".join(f"{change.how} {change.path}" for change in parse(text).changes) == expected


@pytest.mark.parametrize(
    ("text", "content"),
    [
        ("cat > f <<'E'\n  $a\nE", "  $a\n"),
        ("a=1; cat <<E > f\n$a \\$a $b\nE", "1 $a $b\n"),
        ("cat <<-E | sudo tee f >/dev/null\n\tx\n\tE", "x\n"),
        ("{ echo a; printf 'b\\n'; } > f", "a\nb\n"),
        (": > f", ""),
        ("date > f", None),
    ],
)
def test_written_text_is_kept_where_the_command_holds_it(text, content):
    assert parse(text).changes == (Change("f", "write", content),)
