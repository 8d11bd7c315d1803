"""The JSON API. It uses the same access checks and the same write path as the pages."""
