import subprocess
import sys

from playwright.sync_api import expect

from benchmarks.harness import ROOT, server
from tests.browser.actions import takeaway


def test_the_app_runs_from_a_wheel_outside_the_checkout(visit, tmp_path):
    # Built from the source distribution, so that whatever either one leaves out is missed.
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    site, (wheel,) = tmp_path / "site", tmp_path.glob("*.whl")
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", site]
    subprocess.run([*install, wheel], check=True, capture_output=True)
    assert (site / "enc2dec/_app/.streamlit/config.toml").is_file()

    (tmp_path / "mine.tsv").write_text("a lone sun\tun soleil\n")
    code = f"import enc2dec.cli.main as m; assert m.__file__.startswith({str(site)!r}); m.main()"
    command = [sys.executable, "-c", code, "app", "mine.tsv", "--no-browser", "--port"]
    with server(command, cwd=tmp_path, env={"PYTHONPATH": str(site)}) as url:
        page = visit(f"{url}/corpus")
        expect(takeaway(page)).to_contain_text("1 pair.")
        expect(page.locator("html")).to_have_css("font-size", "15px")  # the packaged theme
