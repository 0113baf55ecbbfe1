#!/bin/sh
# Reads the state of a Druid cluster with GET calls and one SELECT, and prints it as one bundle for segscope:
#   sh collect.sh > bundle.txt && segscope bundle.txt
# From the environment:
#   ROUTER         the address of a router whose management proxy is on (localhost:8888)
#   AUTHORIZATION  that header's value, such as "Bearer TOKEN"; or CREDENTIALS as user:password
#   TIMEOUT        seconds that one call may take (120)
ADDRESS=${ROUTER:-localhost:8888}
TABLE='@TABLE@' # encoded for a URL; empty for every datasource

@CALLS@

# Of every datasource, since the balancer weighs a segment against all others on a server.
placement() {
  cat <<'END'
@PLACEMENT@
END
}

# Those that compact have no stream.
supervisors() {
  pairs | awk -v table="$TABLE" '$1 == "id" { id = $2 }
    ($1 == "id" || $1 == "dataSource") && (table == "" || $2 "" == table "") && id !~ /^autocompact__/ && !seen[id]++ {
      print id
    }'
}

main() {
  echo '## segscope bundle 1'
  coordinator=/druid/coordinator/v1
  get spare /status
  [ -z "$TABLE" ] || get lookup "$coordinator/datasources/$TABLE"
  fetch /druid/v2/sql "$(placement)"
  record needed
  get needed "$coordinator/loadstatus?simple"
  get needed "$coordinator/loadstatus?full"
  get spare "$coordinator/config"
  get spare "$coordinator/duties"
  get spare "$coordinator/rules"
  if get lookup '/druid/indexer/v1/supervisor?state=true'; then
    for id in $(supervisors); do
      get needed "/druid/indexer/v1/supervisor/$id/status"
      get spare "/druid/indexer/v1/supervisor/$id/stats"
    done
  fi
  finish
}

main </dev/null
