"""Opening, saving, recovering, importing and exporting."""
