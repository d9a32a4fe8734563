- id: kqlint
  name: kqlint
  description: Check the whole project, so that deleting or shrinking a queue is caught too.
  entry: kqlint check
  language: python
  pass_filenames: false
  always_run: true
  minimum_pre_commit_version: 3.2.0
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]

- id: kqlint-files
  name: kqlint (staged files)
  description: Report only on the staged files, with the rest of the project in view.
  entry: kqlint check --force-exclude
  minimum_pre_commit_version: 3.2.0
  language: python
  files: (?i)(\.(ya?ml([._-](template|tpl|tmpl|gotmpl|jinja2?|envsubst|in))?|json|tftpl|tmpl|j2|yamltpl|tf|tofu|tfvars)|terragrunt\.hcl)$
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]

- id: kqlint-migrate
  name: kqlint migrate
  description: Rewrite Kueue v1beta1 to v1beta2 in the staged files.
  entry: kqlint migrate --force-exclude
  minimum_pre_commit_version: 3.2.0
  language: python
  files: (?i)(\.(ya?ml([._-](template|tpl|tmpl|gotmpl|jinja2?|envsubst|in))?|json|tftpl|tmpl|j2|yamltpl|tf|tofu|tfvars)|terragrunt\.hcl)$
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
