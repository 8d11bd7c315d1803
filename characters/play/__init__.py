"""The GM's screen, with its encounters and sessions, and the log of rolls."""
