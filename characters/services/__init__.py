"""The operations that pages and the API share."""
