"""YAML as kubectl reads it, key paths to spans, and edits. Knows no Kubernetes."""
