"""`python -m kqlint`."""

from kqlint.cli.main import main

main()
