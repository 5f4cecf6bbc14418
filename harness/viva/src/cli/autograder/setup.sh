#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail
cd "$(dirname "$0")"

chmod 755 viva
if ! ./viva --version; then
    echo "This viva does not run here. Pack a static one: viva autograder --binary FILE" >&2
    exit 1
fi

# An image may keep the zip here, where any user could read the hidden cases in it.
if [ -f /tmp/autograder.zip ]; then
    chmod 600 /tmp/autograder.zip
fi

mapfile -t packages <packages.txt
if ((${#packages[@]})); then
    apt-get update -qq
    # Ubuntu 22.04's default is Java 11, which lacks records and text blocks.
    if grep -qx VERSION_CODENAME=jammy /etc/os-release; then
        packages=("${packages[@]/default-jdk-headless/openjdk-17-jdk-headless}")
    fi
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${packages[@]}"
fi

# Ubuntu 22.04 has Node 12, which cannot run much of what students write today.
if grep -qx nodejs packages.txt && (($(node -p 'parseInt(process.versions.node)') < 18)); then
    apt-get install -y -qq curl ca-certificates
    bash install_node.sh /usr/local ||
        echo "warning: a newer Node could not be installed, so Node $(node --version) is used." >&2
fi

# For the build's log. A protection that is missing is dealt with at each submission.
./viva doctor || true
