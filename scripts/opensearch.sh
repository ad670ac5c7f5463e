#!/bin/sh
# Run an OpenSearch server on loopback, without TLS or passwords, until it is stopped. It needs micromamba and Java 17.
# `scripts/opensearch.sh FOLDER [PORT]` keeps its data in FOLDER. Without arguments, it is only installed.
set -eu
version=2.19.1
installed=$(cd "$(dirname "$0")/.." && pwd)/build/opensearch-$version

if [ ! -d "$installed/libexec/opensearch/plugins" ]; then
    # Named by its URL, the package comes without the newer Java that it asks for and does not need.
    found=$(micromamba search --channel conda-forge --json "opensearch=$version")
    url=$(echo "$found" | python3 -c 'import json, sys; print(json.load(sys.stdin)["result"]["pkgs"][0]["url"])')
    micromamba create --quiet --yes --prefix "$installed" "$url"
    mkdir "$installed/libexec/opensearch/plugins"
fi
[ $# -gt 0 ] || exit 0

# The server writes into its own folder, and will not run as root.
mkdir -p "$1"
home=$(cd "$1" && pwd)/opensearch
[ -d "$home" ] || cp -RL "$installed/libexec/opensearch" "$home"
as_user=
if [ "$(id -u)" = 0 ]; then
    chown -R nobody "$home"
    as_user="setpriv --reuid=nobody --regid=$(id -g nobody) --clear-groups"
fi
export OPENSEARCH_JAVA_HOME="${JAVA_HOME:-$(dirname "$(dirname "$(realpath "$(command -v java)")")")}"
cd "$home"
# The default limits are shares of the disk, which a large disk passes with many gigabytes free.
exec $as_user bin/opensearch -Ediscovery.type=single-node -Enetwork.host=127.0.0.1 -Ehttp.port="${2:-9200}" \
    -Etransport.port=0 -Ecluster.routing.allocation.disk.watermark.low=1gb \
    -Ecluster.routing.allocation.disk.watermark.high=500mb -Ecluster.routing.allocation.disk.watermark.flood_stage=200mb
