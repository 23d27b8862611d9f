import pytest

from coachtui.shell.installs import Install, installs, may_provide
from coachtui.shell.parse import parse


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("python3 -m pip install -U -i URL 'a[x]>=1' b==2", Install("pip", ("a", "b"))),
        ("pip3 install -r dev.txt a", Install("pip", ("a",), True)),
        ("pip install '.[test]'", Install("pip", (), True)),
        ("uv pip install a", Install("uv", ("a",))),
        ("uv sync", Install("uv", (), True)),
        ("sudo apt-get -qy install g++ a=1.2", Install("apt", ("g++", "a"))),
        ("conda install -n lab conda-forge::a=3", Install("conda", ("a",))),
        ("npm i -g @s/a@2 b@latest", Install("npm", ("@s/a", "b"))),
        ("yarn", Install("yarn", (), True)),
        ("cargo install a --version 1", Install("cargo", ("a",))),
        ("go install example.com/a/cmd/b@v1", Install("go", ("example.com/a/cmd/b",))),
        ("make install", Install("make", (), True)),
        ("curl -fsS URL | sudo sh -s -- -y", Install("script", (), True)),
        ("curl URL | python3 -m json.tool", None),
        ("pip install --dry-run a", None),
        ("pip uninstall a", None),
        ("apt-get update", None),
        ("npm run install", None),
    ],
)
def test_installs(text, expected):
    assert installs(parse(text).calls[-1]) == expected


@pytest.mark.parametrize(
    ("package", "name", "provides"),
    [
        ("PyYAML", "yaml", True),
        ("python3-pytest", "pytest", True),
        ("python3-pip", "pip3", True),
        ("ripgrep", "rg", True),
        ("net-tools", "netstat", True),
        ("build-essential", "gcc", True),
        ("opencv-python-headless", "cv2", True),
        ("Sphinx", "sphinx-build", True),
        ("example.com/a/cmd/lint", "lint", True),
        ("python-is-python3", "python", True),
        ("python3-yaml", "python", False),
        ("requests", "yaml", False),
        ("openssl", "ss", False),
    ],
)
def test_may_provide(package, name, provides):
    assert may_provide(Install("any", (package,)), name) is provides


def test_an_unnamed_install_may_provide_anything():
    assert may_provide(Install("pip", unnamed=True), "yaml")
