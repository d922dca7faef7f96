"""A lesson as text, Markdown, LaTeX or HTML. These know nothing of clustering."""
