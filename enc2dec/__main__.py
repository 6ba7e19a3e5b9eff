"""`python -m enc2dec` is the `enc2dec` command."""

from enc2dec.cli.main import main

if __name__ == "__main__":
    main()
