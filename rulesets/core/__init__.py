"""What all games share: the character file, questions, explained values and evaluation."""
