"""A page of sections, and its renderings: Markdown, HTML and the terminal."""
