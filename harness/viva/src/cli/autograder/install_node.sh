#!/usr/bin/env bash
# Installs the Node project's own build of Node 22 under the prefix $1, such as /usr/local.
set -euo pipefail
prefix=$1
release=https://nodejs.org/dist/latest-v22.x
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

curl -fsSL "$release/SHASUMS256.txt" | grep -E ' node-v[0-9.]+-linux-x64\.tar\.gz$' >checksum
read -r _ archive <checksum
curl -fsSL "$release/$archive" >"$archive"
sha256sum --check --quiet checksum
tar -xzf "$archive" -C "$prefix" --strip-components=1 --no-same-owner "${archive%.tar.gz}/bin/node"
