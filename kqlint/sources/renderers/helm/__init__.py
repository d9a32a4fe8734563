"""Local charts, rendered by the real Helm and traced back to their templates."""
