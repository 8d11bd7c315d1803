"""The web side of printing: what each reader may have on paper, and a GM's print jobs."""
