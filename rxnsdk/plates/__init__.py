"""One procedure and a table of variations, as a procedure for each well."""
