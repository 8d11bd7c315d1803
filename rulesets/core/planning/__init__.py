"""A player's plan for later advances. No rule reads it, so it changes no number until a part of it is taken.

In a levelled game, the plan's parts line up with the advances, from the first. In a game of awards they are the
purchases still to come, in order. A part holds an advance's choices, but names a raise by the rank to reach, so
that it stays true whatever is bought in the meantime.
"""
