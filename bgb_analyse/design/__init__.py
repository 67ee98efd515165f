"""Markdown to a frozen `Design`."""
