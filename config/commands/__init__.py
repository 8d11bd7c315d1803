"""The subcommands of `musterbook`. Each imports what it needs only when it runs, so that all of them start quickly."""
