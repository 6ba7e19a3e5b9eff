"""The Tokens page's two comparisons: on one text, and on the whole corpus."""

from typing import Any

import streamlit as st

from enc2dec.analysis.comparison import EXAMPLES, Score
from enc2dec.charts.comparison import losses_view, pair_lengths_figure, rivals_view, scores_view
from enc2dec.charts.view import Data
from enc2dec.pipeline import Pipeline
from enc2dec.text import counted, percent
from enc2dec.ui import controls, draw, snippet
from enc2dec.ui.tokenizing import candidates

COMPARED_CHARACTERS = 500
LONG_WORD = 15
"""Characters. Where the mean word is longer, the script does not put spaces between words."""


def text_tab(pipe: Pipeline, text: str, side: str) -> None:
    chosen = candidates.choose(pipe)
    with st.container():
        if len(text) > COMPARED_CHARACTERS:
            text = text[:COMPARED_CHARACTERS]
            draw.say(f"Only the first {COMPARED_CHARACTERS} characters are compared.", "note")
        pairs = candidates.tokenizers(pipe, chosen)
        rivals = {
            name: pair[side == "trg"] if isinstance(pair, tuple) else pair
            for name, pair in pairs.items()
        }
        view = rivals_view(text, rivals, side)
        if None not in rivals.values():
            draw.takeaway(_text_story(text, [row for row in view.data["rows"] if "count" in row]))
    draw.view(view, "rivals")
    draw.say(f"Hover over a token to see the same characters in every row. {candidates.ABOUT}")
    snippet.show_code(
        *candidates.as_code(chosen),
        f"text = {text!r}",
        "for name, score in found.scores.items():",
        f"    ids = score.{side}.tok.encode(text)",
        f"    print(name, len(ids), score.{side}.tok.decode(ids) == text)",
    )


def _text_story(text: str, rows: list[Data]) -> str:
    if not text:
        return "There is no text, so there are no tokens. Type some to compare."
    counts, exact = [row["count"] for row in rows], sum(row["changes"] is None for row in rows)
    if not counts:
        return "No tokenizer here can encode this text."
    fewest, most = min(counts), max(counts)
    span = counted(most, "token") if fewest == most else f"{fewest:,} to {most:,} tokens"
    return (
        f"The same text is {span}, and comes back exactly from {exact} of "
        f"{counted(len(rows), 'tokenizer')}."
    )


def corpus_tab(pipe: Pipeline) -> None:
    chosen = candidates.choose(pipe)
    with st.container():
        results = candidates.scores(pipe, chosen)
        scores = {name: found for name, found in results.items() if isinstance(found, Score)}
        if scores and None not in results.values():
            draw.takeaway(_corpus_story(scores))

    lossy = [name for name, score in scores.items() if score.src.changed or score.trg.changed]
    opened = st.session_state.get("opened_score")
    opened = opened if opened in scores else next(iter(lossy or scores), None)
    draw.view(scores_view(results, opened), "scores", _open)
    if opened is not None:
        _small_print(pipe, scores[opened])
        _detail(opened, scores[opened])
    snippet.show_code(
        *candidates.as_code(chosen),
        "for name, score in found.scores.items():",
        "    print(name, f'{score.length_ratio:.2f}')",
        "    for side in score.src, score.trg:",
        "        print(f'  {side.tokens_per_word:.2f} tokens per word,', end=' ')",
        "        print(f'{side.unk_rate:.2%} <unk>, {side.changed_share:.2%} changed')",
    )


def _open(name: Any) -> None:
    st.session_state.opened_score = str(name)


def _corpus_story(scores: dict[str, Score]) -> str:
    def length(name: str) -> float:
        return scores[name].pair_length

    exact = [name for name, score in scores.items() if not (score.src.changed or score.trg.changed)]
    shortest = min(scores, key=lambda name: (length(name), name not in exact))
    story = f"The shortest is “{shortest}”, at {length(shortest):.1f} tokens a pair"
    if shortest in exact:
        return f"{story}, and every line checked comes back exactly."
    score = scores[shortest]
    share = (score.src.changed_share + score.trg.changed_share) / 2
    story += f", but it changes {percent(share)} of the lines."
    if not exact:
        return story
    best = min(exact, key=length)
    return f"{story} The shortest to change none is “{best}”, at {length(best):.1f}."


def _small_print(pipe: Pipeline, score: Score) -> None:
    corpus = pipe.corpus
    if score.src.checked < len(corpus):
        draw.say(
            f"Round trips are checked on a seeded sample: {score.src.checked:,} of the "
            f"{len(corpus):,} pairs. The other figures count every pair."
        )
    for side, name in controls.SIDES.items():
        if sum(map(len, getattr(corpus, side))) > LONG_WORD * getattr(score, side).words:
            message = f"The {name.lower()} has few spaces, so its words are whole phrases."
            draw.say(f"{message} Go by its tokens a line.", "note")
    draw.say(
        f"{candidates.ABOUT} New text will meet more <unk> than the text they were trained on. "
        "A word is what white space separates."
    )


def _detail(name: str, score: Score) -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        changed, checked = score.src.changed + score.trg.changed, 2 * score.src.checked
        draw.say(f"{name}: {changed:,} of {checked:,} lines come back changed", "name")
        if changed:
            draw.view(losses_view(score), "losses")
        else:
            draw.say("Decoding restores every character of every line that was checked.")
        if max(score.src.changed, score.trg.changed) > EXAMPLES:
            draw.say(f"Up to {EXAMPLES} are listed for each side.")
    with right:
        draw.say("Source against target length", "name")
        draw.chart(pair_lengths_figure(score), "pair_lengths", "Source against target length")
