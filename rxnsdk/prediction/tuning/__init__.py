"""Two-stage tuning of a language model on a library of reactions (ReactGPT)."""
