"""CEL. The one place that uses cel-python, which is slow to import: import these modules only on demand."""
