"""From a procedure to a plan: scale, stocks, and who does each step."""
