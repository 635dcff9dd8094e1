"""Everything that a student needs to check their own work. It imports no other stage."""
