"""Granting, spending and taking back advances. The choices within one are made in the wizard."""
