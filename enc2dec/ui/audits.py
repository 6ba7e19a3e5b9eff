from enc2dec.ui.audit.bench import bench  # noqa: F401
