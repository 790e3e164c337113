"""Self-contained HTML reports: `page` lays out tables and plots, and `document` fills one for a model."""
