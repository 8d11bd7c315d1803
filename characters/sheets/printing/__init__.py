"""The web side of printing: the print options, what each reader may have on paper, and a GM's print jobs."""
