"""Game files and character sheets: load them, check them, and put their rolls to the engine."""
