"""Each module here is a subcommand, with `HELP`, `add_arguments(parser)` and `run(args) -> int`.

All of them are imported to read the command line, so Django, WeasyPrint and pydantic are imported inside `run`.
"""
