"""Self-contained HTML pages of tables and plots, for reports, studies and landscapes alike."""
