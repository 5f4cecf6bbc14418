#!/usr/bin/env bash
# Gradescope runs this for each submission, as root, in /autograder.
set -euo pipefail
[ -d source/assignment ] || cd /autograder
export PATH=/usr/local/bin:/usr/bin:/bin

# Gradescope gives a zero after ten minutes. If you allow it more, raise this too.
most_seconds=540

# Where there is no Landlock, this alone keeps students' code from the assignment and the result.
chmod 700 .
chmod 755 source/viva
mkdir -p results

# This stands unless viva gives a result. The test that students cannot see hides the total.
cat >results/results.json <<'END'
{
  "score": 0,
  "output": "Not graded yet: the autograder could not finish. This is not a final grade. Please tell the course's staff.",
  "output_format": "text",
  "tests": [
    {
      "name": "Pending points",
      "output": "Every point is pending. The autograder's own output, which staff can see, says why.",
      "visibility": "after_published"
    }
  ]
}
END

status=0
timeout $most_seconds source/viva unattended source/assignment/* submission \
    --format gradescope --jobs 1 >results/draft.json || status=$?
case $status in
0) mv results/draft.json results/results.json ;;
124) echo "Grading was stopped after $most_seconds seconds." ;;
*) echo "viva ended with the status $status." ;;
esac
rm -f results/draft.json
