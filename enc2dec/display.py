"""What lets a notebook draw one of the core's objects. It holds the only import that points up."""


class Pictured:
    """Jupyter shows it as the app's picture of it. `charts/notebook.py` chooses which."""

    def _repr_html_(self) -> str | None:
        from enc2dec.charts.notebook import to_html

        return to_html(self)
