"""Whole documents: reading them, finding their procedures, resolving references."""
