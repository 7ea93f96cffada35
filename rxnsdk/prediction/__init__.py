"""Reaction to procedure or caption: fingerprints, the library of precedents, and adaptation."""
