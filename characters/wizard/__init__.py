"""The step wizard. It draws whatever questions a game asks."""
