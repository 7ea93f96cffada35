"""Procedures, plans and runs as people read them: tables of text, and the review page."""
