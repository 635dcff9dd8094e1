"""Models of text: reading it, numbering its words, training on it and writing more."""
