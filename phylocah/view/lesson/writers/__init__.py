"""A lesson as text, Markdown, LaTeX, HTML or PDF. These know nothing of clustering."""
