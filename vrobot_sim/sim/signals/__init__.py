"""Named, typed signals, and the connections between them. Their units are the designer's: mm and degrees."""
