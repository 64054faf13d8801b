"""`python -m cleave` is the `cleave` command."""

from cleave_command import main

main()
