"""What a program showed, as HTML, SVG and CSV. The build and the reader's browser draw it alike."""
