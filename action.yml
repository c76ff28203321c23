name: Cartwright
description: Audits a UCP store, or runs its scenario files, and annotates the pull request with what fails.
inputs:
  command:
    description: audit or test.
    default: audit
  store:
    description: The store's address. By default, the one in cartwright.yaml.
    default: ""
  arguments:
    description: More arguments for the command, one to a line.
    default: ""
  working-directory:
    description: The project in which Cartwright is installed.
    default: .
outputs:
  sarif:
    description: The path of the results as SARIF.
    value: ${{ steps.run.outputs.sarif }}
runs:
  using: composite
  steps:
    - id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs reach the script as variables, so that none can become a command.
      env:
        COMMAND: ${{ inputs.command }}
        STORE: ${{ inputs.store }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        reports=$(mktemp -d "$RUNNER_TEMP/cartwright.XXXXXX")
        words=("$COMMAND")
        if [ -n "$STORE" ] && [ "$COMMAND" = test ]; then words+=("--store=$STORE"); elif [ -n "$STORE" ]; then words+=("$STORE"); fi
        while IFS= read -r word; do if [ -n "$word" ]; then words+=("$word"); fi; done <<< "$ARGUMENTS"
        status=0
        npx --no cartwright "${words[@]}" --format github -o "$reports/summary.md" -o "$reports/results.sarif" || status=$?
        if [ -f "$reports/summary.md" ]; then
          cat "$reports/summary.md" >> "$GITHUB_STEP_SUMMARY"
          echo "sarif=$reports/results.sarif" >> "$GITHUB_OUTPUT"
        fi
        exit "$status"
