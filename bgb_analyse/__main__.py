"""`python -m bgb_analyse`."""

from bgb_analyse.cli import main

main()
