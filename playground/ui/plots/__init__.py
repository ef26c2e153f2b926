"""Drawing marks and charts with pyqtgraph."""
