"""Users' own texts, JSON Lines and tables, however they were saved."""
