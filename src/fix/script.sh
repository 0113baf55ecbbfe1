# It saves the table's live config, adds to it, has the controller validate it, sends it, reloads, waits, and prints the
# way back. It removes nothing, and a second run changes nothing. It needs curl and jq. From the environment:
#   CONTROLLER     the controller's address
#   AUTHORIZATION  that header's value, such as "Bearer TOKEN"; or CREDENTIALS as user:password
#   DATABASE       the table's database
#   NO_VARIABLES   set it if the config has no ${VARIABLES}, and you may not read ZooKeeper for the script to see that
#   WAIT           seconds to wait for a reload (3600)
(
  set -fu
  umask 077 # A config can hold passwords.
  address=${CONTROLLER:?set it to the address of the controller}
  table=@TABLE@
  reload=@RELOAD@ # never, after-change, or once
  work=$(mktemp -d) || exit 1
  trap 'rm -rf "$work"' EXIT
  trap 'exit 1' HUP INT TERM

  cat >"$work/steps" <<'STEPS'
@STEPS@
STEPS
  cat >"$work/add.jq" <<'ADD'
@ADD@
ADD
  saved=segscope-fix-$table-$(cksum <"$work/steps" | cut -d ' ' -f 1)
  now=$(date -u +%Y%m%dT%H%M%SZ)

  stop() {
    printf 'Stopped: %s\n' "$*" >&2
    if [ -e "$saved/pending" ]; then cat "$saved/way-back" >&2; else echo 'Nothing was changed.' >&2; fi
    exit 1
  }

  # try METHOD PATH [FILE]: leaves the answer in $work/body. curl reads its settings from a pipe, to keep credentials
  # out of its arguments.
  try() {
    : >"$work/body"
    status=$(printf '%s %s\n' url "${address%/}$2" request "$1" data-binary "${3:+@$3}" user "${CREDENTIALS:-}" \
      header "${AUTHORIZATION:+Authorization: $AUTHORIZATION}" header "${DATABASE:+database: $DATABASE}" \
      header 'Content-Type: application/json' | sed -n 's/[\\"]/\\&/g; s/ \(..*\)/ = "\1"/p' |
      curl -sSg -K - --connect-timeout 10 --max-time 300 -o "$work/body" -w '%{http_code}') && [ "$status" = 200 ]
  }
  call() { try "$@" || stop "$1 $2 gave $status $(jq -r '.error // empty' "$work/body" 2>/dev/null)"; }

  # add config|schema NAME: makes NAME.new from NAME, and tells whether they differ.
  add() {
    if grep -Eq '[:[,] *-?[0-9]{16}' "$work/$2" && [ "$(echo 9007199254740993 | jq .)" != 9007199254740993 ]; then
      stop "the $1 has a long number that this jq would round. Use jq 1.7 or later."
    fi
    jq --slurpfile steps "$work/steps" "$(cat "$work/add.jq") $1" "$work/$2" >"$work/$2.new" ||
      stop "the change does not fit the $1."
    jq -es '.[0] != .[1]' "$work/$2" "$work/$2.new" >/dev/null
  }

  # back ARGUMENTS: notes a step of the way back, with credentials as the names of their variables.
  back() {
    printf '  curl -sS%s%s%s %s\n' "${AUTHORIZATION:+ -H \"Authorization: \$AUTHORIZATION\"}" \
      "${CREDENTIALS:+ -u \"\$CREDENTIALS\"}" "${DATABASE:+ -H \"database: \$DATABASE\"}" "$1" >>"$saved/way-back"
  }

  # reload_and_wait PATH
  reload_and_wait() {
    call POST "$1"
    job=$(jq -r '[.status | scan("[0-9a-f]{8}-[0-9a-f-]{27}")][0] // empty' "$work/body")
    [ -n "$job" ] || { echo 'The reload is under way. This controller cannot tell when it ends.' && return; }
    waited=0
    until call GET "/segments/segmentReloadStatus/$job" &&
      jq -e '.successCount >= .totalSegmentCount and (.totalServerCallsFailed // 0) == 0' "$work/body" >/dev/null; do
      why="See GET /segments/segmentReloadStatus/$job and the logs of the servers, and use no rewrite that needs the change yet."
      jq -e '(.failureCount // 0) == 0' "$work/body" >/dev/null || stop "the reload failed. $why"
      [ "$waited" -lt "${WAIT:-3600}" ] || stop "the reload has not ended. $why"
      [ $((waited % 30)) != 0 ] || jq -r '"Reloaded \(.successCount) of \(.totalSegmentCount)…"' "$work/body"
      sleep 2 && waited=$((waited + 2))
    done
  }

  # Reloading a whole table commits its consuming segments, after which the replicas of these tables can differ.
  must_not_commit() {
    jq -e '.upsertConfig | (.mode // "" | ascii_upcase) == "PARTIAL" or .dropOutOfOrderRecord or .outOfOrderRecordColumn' \
      "$work/$1" >/dev/null
  }

  command -v jq >/dev/null || stop 'jq is not installed.'
  call GET "/tables/$table"
  sides=$(jq -r 'keys[] | select(. == "OFFLINE" or . == "REALTIME")' "$work/body")
  [ -n "$sides" ] || stop "the controller has no table $table."
  for side in $sides; do jq ".$side" "$work/body" >"$work/$side"; done
  changed=''
  for side in $sides; do
    add config "$side" || continue
    changed="$changed $side"
    if [ -n "${NO_VARIABLES:-}" ] || grep -qF '${' "$work/$side"; then continue; fi
    try GET /cluster/info && cluster=$(jq -r '.clusterName | @uri' "$work/body") &&
      try GET "/zk/get?path=/$cluster/PROPERTYSTORE/CONFIGS/TABLE/$(jq -r '.tableName | @uri' "$work/$side")" ||
      stop "reading the stored config gave $status. If it has no \${VARIABLES}, run this with NO_VARIABLES=1."
    ! grep -qF '${' "$work/body" ||
      stop 'the stored config has ${VARIABLES} that this controller fills in. Sending it back would store their values.'
  done

  schema=''
  if jq -es 'any(.field)' "$work/steps" >/dev/null; then
    call GET "/tables/$table/schema" && cp "$work/body" "$work/schema"
    for side in $changed; do
      taken=$(jq -rs '[.[0].dimensionFieldSpecs[]?.name] as $had | [.[1].ingestionConfig.transformConfigs[]?.columnName] as $made
        | first(.[2:][].field.name // empty | select(IN($had[]) and (IN($made[]) | not)))' "$work/schema" "$work/$side" "$work/steps")
      [ -z "$taken" ] || [ -e "$saved/pending" ] ||
        stop "the schema has a column $taken with other values. Give segscope the schema and config for another name."
    done
    add schema schema && schema=$(jq -r '.schemaName | @uri' "$work/schema")
  fi
  for side in $changed; do
    if [ -z "$schema" ]; then
      call POST /tables/validate "$work/$side.new"
    else
      jq -s '{tableName: .[0].schemaName, schema: .[0], (.[1].tableType | ascii_downcase): .[1]}' \
        "$work/schema.new" "$work/$side.new" >"$work/both"
      call POST /tableConfigs/validate "$work/both"
    fi
  done

  if [ -n "$changed$schema" ]; then
    # A run that ended halfway has noted its part of the way back.
    [ -e "$saved/pending" ] || { mkdir -p "$saved" && echo "The way back, from $PWD:" >"$saved/way-back"; } ||
      stop 'nothing can be saved here.'
    for side in $changed; do
      cp "$work/$side" "$saved/$now.$side.json" || stop 'the config could not be saved.'
      back "-X PUT -H 'Content-Type: application/json' --data-binary @$saved/$now.$side.json \"\$CONTROLLER/tables/$table\""
      [ "$reload" = never ] || must_not_commit "$side" || back "-X POST \"\$CONTROLLER/segments/$table/reload?type=$side\""
    done
    : >"$saved/pending"
    if [ -n "$schema" ]; then
      cp "$work/schema" "$saved/$now.schema.json" || stop 'the schema could not be saved.'
      echo 'Pinot removes no column from a schema. Before going back, stop querying the new ones: nothing fills them then.' \
        >>"$saved/way-back"
      call PUT "/schemas/$schema" "$work/schema.new"
    fi
    for side in $changed; do call PUT "/tables/$table" "$work/$side.new" && echo "Changed ${table}_$side."; done
  elif [ ! -e "$saved/pending" ] && { [ "$reload" != once ] || [ -e "$saved/done" ]; }; then
    echo "$table has every change already. Nothing was changed."
    [ "$reload" != once ] || echo "It was reloaded too. To reload it again, delete $saved/done."
    exit 0
  fi

  [ "$reload" != never ] || sides=''
  for side in $sides; do
    if must_not_commit "$side"; then
      echo "Reloading the committed segments of ${table}_$side one by one. Consuming ones get the change when they commit."
      call GET "/tables/$table/idealstate"
      for segment in $(jq -r ".$side"' | to_entries[] | select(all(.value[]; . == "ONLINE")) | .key | @uri' "$work/body"); do
        reload_and_wait "/segments/${table}_$side/$segment/reload"
      done
    else
      reload_and_wait "/segments/$table/reload?type=$side"
      [ "$side" = OFFLINE ] || echo 'Before Pinot 0.12, consuming segments get the change only when they commit.'
    fi
  done
  mkdir -p "$saved" && : >"$saved/done" && rm -f "$saved/pending"
  echo 'Done.'
  [ -z "$schema" ] ||
    echo "An earlier reload's end can pass for this one's. Use a rewrite once it gives the same rows as the original."
  [ ! -e "$saved/way-back" ] || cat "$saved/way-back"
) </dev/null
