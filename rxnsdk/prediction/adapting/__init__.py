"""Prediction with no model: choose a precedent, and put the query's compounds into its steps."""
