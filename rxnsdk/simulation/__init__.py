"""The dry run: a plan followed on a virtual clock."""
