"""What the shell asks of a workbench, and the records in which it declares its controls. No Qt is needed."""
