"""The rule registry, and the way from verdicts to findings."""
