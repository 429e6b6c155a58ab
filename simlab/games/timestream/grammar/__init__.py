"""Card texts, as docs/card-texts.md gives them: read into trees, said back in words, and assembled into code."""
