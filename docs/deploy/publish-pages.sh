#!/bin/sh
# Replaces the branch `pages` of a repository with one commit of the sites.
set -eu
usage="usage: publish-pages.sh FOLDER REPOSITORY_URL"
folder=${1:?$usage}
repository=${2:?$usage}

cd "$folder"
GIT_DIR=$(mktemp -d)
trap 'rm -rf "$GIT_DIR"' EXIT
export GIT_DIR GIT_WORK_TREE="$PWD"

touch .nojekyll
git init -q
git add -A
git -c user.name=puyorank -c user.email=puyorank@invalid commit -qm "Publish the sites"
git push -qf "$repository" HEAD:refs/heads/pages
