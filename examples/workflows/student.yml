# Checks a student's work at each push, and marks each fault in the run and on its line.
#
# Copy this to .github/workflows/viva.yml in the starter repository. Then set two variables of
# that repository or its organization: VIVA_URL, where you keep the static viva for Linux, and
# VIVA_SHA256, what `sha256sum viva` prints for it.
#
# A student can change this file, so it gives feedback and not a grade.
name: viva

on: [push, workflow_dispatch]

permissions:
  contents: read

env:
  # A bundled assignment's name, or the folder of a kit's assignment. Never your own folder,
  # which holds the hidden cases.
  ASSIGNMENT: guess
  # The file or folder with the student's work.
  SUBMISSION: .

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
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

      - name: Check the work
        run: |
          "$RUNNER_TEMP/viva" check "$ASSIGNMENT" "$SUBMISSION" --format github
