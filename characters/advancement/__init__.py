"""Granting advances, taking them back, and listing them. The choices within one are made in `wizard.advancing`."""
