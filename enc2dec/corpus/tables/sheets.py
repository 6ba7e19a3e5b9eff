"""Which of several tables in one file is the corpus."""

from collections.abc import Mapping

from enc2dec.corpus.question import Answer, ask
from enc2dec.text import quoted, visible


def choose_sheet(
    previews: Mapping[str, tuple[str, ...]], name: str, wanted: str | int | None, noun: str
) -> str:
    """The only one, or the one asked for by its name in any case or by its number from 1.

    >>> choose_sheet({"Train": (), "Test": ()}, "a.xlsx", "test", "sheet")
    'Test'
    """
    if wanted is None:
        if len(previews) == 1:
            return next(iter(previews))
        cause = f"it is not clear which of its {len(previews)} {noun}s to read"
    else:
        by_number = {str(number): title for number, title in enumerate(previews, 1)}
        known = by_number | {title.casefold(): title for title in previews}
        if found := wanted if wanted in previews else known.get(str(wanted).casefold()):
            return str(found)
        cause = f"there is no {noun} {quoted(wanted)}"
    answers = [Answer(title, visible(title), preview) for title, preview in previews.items()]
    raise ask(cause, "sheet", answers, name)
