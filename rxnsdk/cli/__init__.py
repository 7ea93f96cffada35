"""The command line. A module here that has `add_commands` adds its commands."""
