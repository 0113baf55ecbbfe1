use super::{Guide, Sample};

pub const GUIDE: Guide = Guide {
    question: "Is every segment served, is this tier balanced, and what will balancing do?",
    inputs: "Druid's placement, from its system tables in any result format or from the coordinator's API. \
             A Pinot ideal state with its segments' metadata gets the same heatmaps. `$ROUTER` and `$CONTROLLER` are \
             addresses such as `localhost:8888` and `localhost:9000`.",
    commands: &[
        ("Everything of Druid in one bundle", "segscope collect druid | sh > bundle.txt"),
        (
            "Druid SQL: servers, replicas and sizes",
            r#"SELECT 'H' AS "kind", "server", "tier" AS "item", "curr_size" AS "n", "max_size"
FROM sys.servers WHERE "server_type" = 'historical'
UNION ALL SELECT 'R', "server", "segment_id", CAST(1 AS BIGINT), CAST(0 AS BIGINT) FROM sys.server_segments
UNION ALL SELECT 'F', "datasource", "segment_id", "size", "replication_factor" FROM sys.segments"#,
        ),
        ("The same from the coordinator", r#"curl -o servers.json "$ROUTER/druid/coordinator/v1/servers?full""#),
        (
            "Druid SQL for millions of segments: counts only, without sizes",
            r#"SELECT 'H' AS "kind", "server", "tier" AS "item", "curr_size" AS "n", "max_size"
FROM sys.servers WHERE "server_type" = 'historical'
UNION ALL SELECT 'G', ss."server", s."datasource" || '_' || s."start" || '_' || s."end", COUNT(*), CAST(0 AS BIGINT)
FROM sys.server_segments ss JOIN sys.segments s ON ss."segment_id" = s."segment_id"
GROUP BY ss."server", s."datasource", s."start", s."end""#,
        ),
        (
            "What the coordinator wants, and what it lacks",
            r#"for call in config duties rules 'loadstatus?full'; do
  echo "GET /druid/coordinator/v1/$call"; curl -s "$ROUTER/druid/coordinator/v1/$call"; echo
done"#,
        ),
        (
            "Pinot",
            "curl -s \"$CONTROLLER/tables/$TABLE/idealstate\" > ideal.json\n\
             curl -s \"$CONTROLLER/segments/$TABLE/zkmetadata\" > metadata.json",
        ),
    ],
    samples: &[
        Sample { title: "Even cost, uneven disks", files: &["balance/uneven-disks.csv"] },
        Sample { title: "A datasource piled on two servers", files: &["balance/piled-datasource.csv"] },
        Sample { title: "Moves onto a nearly full server", files: &["balance/nearly-full.csv"] },
    ],
};
