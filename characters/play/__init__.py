"""Play mode, the log of rolls and the GM's screen."""
