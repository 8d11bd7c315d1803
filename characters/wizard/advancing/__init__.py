"""The pages on which an advance is chosen or planned. They use the wizard's controls, queue and saving."""
