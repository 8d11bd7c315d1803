import re
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from tests.server import serving


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments], check=True)


@pytest.mark.slow
def test_the_wheel_serves_from_outside_the_checkout(tmp_path, settings):
    pip("wheel", "--no-deps", "--wheel-dir", tmp_path, settings.BASE_DIR)
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        shipped = {settings.BASE_DIR / name for name in archive.namelist()}
    assert shipped >= {*settings.BASE_DIR.glob("rulesets/*/*.json"), *settings.BASE_DIR.glob("rulesets/*/static/*.*")}

    # Installing the dependencies too shows that the wheel declares all that it needs.
    home = tmp_path / "venv"
    venv.create(home)
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": str(home)}))
    pip("--python", scripts / "python", "install", "--no-compile", wheel)

    with serving(tmp_path / "data", command=scripts / "musterbook") as server:
        _, page = server.get("/accounts/sign-up/")
        linked = re.findall(r'"(/static/[^"]+)"', page.decode())
        assert any("bootstrap" in path for path in linked)
        assert all(server.get(path)[1] for path in linked)
        assert b"<h1" in server.get("/help/players/games/ail/")[1]
        assert server.get("/static/docs/images/sheet-ail.png")[1].startswith(b"\x89PNG")
