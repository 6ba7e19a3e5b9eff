"""One visit to the app with no browser, through Streamlit's AppTest. The page tests use it too."""

from pathlib import Path

from streamlit.testing.v1 import AppTest

from enc2dec.ui.shell import PAGES

PAGE_NAMES = [name for section in PAGES.values() for name in section]


def start() -> AppTest:
    return AppTest.from_file(str(Path(__file__).with_name("driver.py")), default_timeout=120).run()


def go_to(app: AppTest, page: str) -> AppTest:
    return app.switch_page(f"../pages/{page}.py").run()


def finish_work(app: AppTest) -> AppTest:
    """Wait for background jobs, as the progress bar would."""
    while (visitor := app.session_state["visitor"]).wish:
        visitor.job.finished.wait()
        app.run()
    return app
