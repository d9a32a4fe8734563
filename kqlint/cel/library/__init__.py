"""The functions that Kubernetes gives CEL. Each is declared once, for both the type checker and the evaluator."""
