"""The `enc2dec` command: one file per subcommand."""
