# Tries an assignment on its reference and samples at each push, and grades a class on request.
#
# Copy this to .github/workflows/viva.yml in a PRIVATE repository: it holds the hidden cases, and
# its runs hold the grades. Then set two variables of that repository: VIVA_URL, where you keep
# the static viva for Linux, and VIVA_SHA256, what `sha256sum viva` prints for it.
name: viva

on:
  push:
  workflow_dispatch:
    inputs:
      class:
        description: The folder or zip, in this repository, with the submissions to grade
        default: submissions
        required: true

permissions:
  contents: read

env:
  # The folder that `viva new` made.
  ASSIGNMENT: ./homework

jobs:
  viva:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - name: Fetch viva
        working-directory: ${{ runner.temp }}
        env:
          VIVA_URL: ${{ vars.VIVA_URL }}
          VIVA_SHA256: ${{ vars.VIVA_SHA256 }}
        run: |
          curl --fail --silent --show-error --location --output viva "${VIVA_URL:?set this variable}"
          echo "${VIVA_SHA256:?set this variable}  viva" | sha256sum --check
          chmod +x viva

      - name: Verify the assignment
        run: |
          "$RUNNER_TEMP/viva" verify "$ASSIGNMENT"

      - name: Grade the class
        id: grade
        if: inputs.class && github.event.repository.private
        env:
          CLASS: ${{ inputs.class }}
        # The log will hold the names of students' files, so the runner must obey nothing in it.
        run: |
          token=$(openssl rand -hex 16)
          echo "::stop-commands::$token"
          trap 'echo "::$token::"' EXIT
          "$RUNNER_TEMP/viva" grade "$ASSIGNMENT" "$CLASS" --out "$RUNNER_TEMP/graded" 2>&1

      - name: Keep the grades and the report
        if: ${{ !cancelled() && steps.grade.outcome != 'skipped' }}
        uses: actions/upload-artifact@v4
        with:
          name: graded
          path: ${{ runner.temp }}/graded
          retention-days: 14
