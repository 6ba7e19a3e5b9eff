"""Records in, pictures out: Plotly figures, and views that a browser draws from `web/`."""
