name: kqlint
description: Tells you what a Kubernetes cluster with Kueue will do with your manifests, on the lines of a pull request
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: Files or folders to report on, one a line. Default is the whole project.
    default: ""
  options:
    description: Shared options, one a line, such as --cluster=prod.
    default: ""
  working-directory:
    description: The folder to run in.
    default: "."
  fail-on:
    description: error, warning or unknown.
    default: error
  sarif-file:
    description: Also write the findings to this file, as SARIF.
    default: ""
  diff:
    description: A git revision. What changed since then goes to the job summary, and fails the job if it is worse.
    default: ""
  map:
    description: With true, the job summary gets a picture of the queues.
    default: "false"

runs:
  using: composite
  steps:
    - name: Install kqlint
      shell: bash
      run: |
        python3 -m venv "$RUNNER_TEMP/kqlint"
        "$RUNNER_TEMP/kqlint/bin/pip" install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"

    - name: Run kqlint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_OPTIONS: ${{ inputs.options }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_DIFF: ${{ inputs.diff }}
        INPUT_MAP: ${{ inputs.map }}
      run: |
        options=() paths=() report=() status=0
        while read -r line; do [ -z "$line" ] || options+=("$line"); done <<< "$INPUT_OPTIONS"
        while read -r line; do [ -z "$line" ] || paths+=("$line"); done <<< "$INPUT_PATHS"
        [ -z "$INPUT_SARIF_FILE" ] || report=("--report=sarif=$INPUT_SARIF_FILE")

        # Each command runs whatever the others find, and the worst status is the step's.
        kqlint() {
          "$RUNNER_TEMP/kqlint/bin/kqlint" "$1" "${options[@]}" "${@:2}" "${paths[@]}" || status=$(($? > status ? $? : status))
        }
        kqlint check "--fail-on=$INPUT_FAIL_ON" "${report[@]}" --
        if [ -n "$INPUT_DIFF" ]; then
          kqlint diff --format=markdown -- "$INPUT_DIFF" >> "$GITHUB_STEP_SUMMARY"
          echo >> "$GITHUB_STEP_SUMMARY"
          echo "What kqlint diff found is in the job summary."
        fi
        if [ "$INPUT_MAP" = true ]; then
          kqlint map --format=markdown -- >> "$GITHUB_STEP_SUMMARY"
        fi
        exit "$status"
