"""The widgets that show inspectors and studies, and the pages that every workbench has."""
