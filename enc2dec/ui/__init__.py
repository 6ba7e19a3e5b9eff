"""What the pages share: the shell, each visitor's state, controls and background jobs."""
