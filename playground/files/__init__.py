"""Tables, scene files, recovery and exports. No Qt widgets."""
