"""A link, made on a server that was started on a large corpus or a pack."""

import pytest

from enc2dec import Config, pack_corpus
from enc2dec.classroom.link import read_link
from enc2dec.ui.serving import hosting
from tests.app import test_large
from tests.app.test_sharing import opened, said, shared

scratch = test_large.scratch


@pytest.mark.parametrize("packed", [False, True])
def test_a_link_from_a_large_corpus_or_a_pack_opens_it_for_a_guest(packed, tmp_path, monkeypatch):
    monkeypatch.setenv(hosting.GUESTS_VARIABLE, "1")
    lines = test_large.write_pairs(path := tmp_path / "pairs.tsv")
    if packed:
        config = Config(corpus={"paths": [path]}, tokenizer={"kind": "char"})
        path = pack_corpus(config, tmp_path / "pairs.pack").path
    settings = {} if packed else test_large.SETTINGS
    app = test_large.after_the_pass(test_large.start_on(monkeypatch, path, **settings))
    you = app.session_state["visitor"]
    you.open_line(line := max(set(range(2, len(lines))) - set(you.pipe.corpus.lines.tolist())))
    link = shared(app)
    assert "cannot travel" not in said(app)
    assert tmp_path.name not in read_link(link)[0].model_dump_json()
    other = opened(link).session_state
    guest = other["visitor"]
    assert not other["notices"]
    assert (guest.origin, guest.line, guest.pair) == ("teacher", line, you.pair)
    assert (guest.pipe.config, guest.pipe.corpus) == (you.pipe.config, you.pipe.corpus)
    assert guest.pipe.src_tok.to_json() == you.pipe.src_tok.to_json()
