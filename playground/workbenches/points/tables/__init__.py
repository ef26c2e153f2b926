"""Points that are the rows of a table: its columns, their roles, and the plane that the canvas shows."""
