from enc2dec.corpus.text.lines import read_lines as read_lines
from enc2dec.corpus.text.lines import unify_line_ends as unify_line_ends
