"""A character at the table: what it has spent, what it can roll, and what each act changes."""
