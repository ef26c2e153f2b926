"""The back end that draws with Qt: in the window, and into PNG, SVG and PDF files. It makes no widgets."""
