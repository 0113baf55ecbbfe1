//! What each single-stage operator does, in plain words.

/// Names (older releases' after the present one), and their meaning.
#[rustfmt::skip]
const OPERATORS: &[(&[&str], &str)] = &[
    (&["BROKER_REDUCE"], "The broker merges the servers' results, then applies HAVING, the sort and the limit."),
    (&["BROKER_EVALUATE"], "The broker answered by itself. The query has only literals, its filter is always false, or the broker pruned every segment."),
    (&["PLAN_START"], "Starts one distinct plan and counts the segments that share it."),
    (&["ALL_SEGMENTS_PRUNED_ON_SERVER", "NO_MATCHING_SEGMENT"], "These servers ruled out all their segments before planning: by min and max values, partition, bloom filter or limit."),
    (&["COMBINE_SELECT"], "Each server collects rows from its segments, and stops when it has enough for the limit."),
    (&["COMBINE_SELECT_ORDERBY"], "Each server merges the sorted rows of its segments and keeps the top ones."),
    (&["COMBINE_SELECT_ORDERBY_MINMAX"], "Each server merges sorted rows, and skips segments whose min and max of the sort column cannot reach the top."),
    (&["COMBINE_AGGREGATE"], "Each server merges the aggregates of its segments."),
    (&["COMBINE_DISTINCT"], "Each server merges the distinct values of its segments."),
    (&["COMBINE_GROUP_BY", "COMBINE_GROUPBY", "COMBINE_GROUPBY_ORDERBY"], "Each server merges the groups of its segments, and may trim those that rank low."),
    (&["STREAMING_COMBINE_SELECT", "STREAMING_COMBINE_GROUP_BY", "STREAMING_COMBINE_AGGREGATE", "STREAMING_COMBINE_DISTINCT", "STREAMING_COMBINE_SELECT_ORDERBY", "SELECT_STREAMING_COMBINE"], "Each server sends its segments' results on in blocks, as they are ready."),
    (&["INSTANCE_RESPONSE", "STREAMING_INSTANCE_RESPONSE"], "Packs a server's result for sending."),
    (&["ACQUIRE_RELEASE_COLUMNS_SEGMENT"], "Fetches the segment's columns before it runs and releases them afterwards."),
    (&["SELECT"], "Returns the first matching rows, up to the limit."),
    (&["SELECT_ORDERBY"], "Reads the sort keys of every matching row to find the top ones, then fetches their other columns."),
    (&["SELECT_PARTIAL_ORDER_BY_ASC", "SELECT_PARTIAL_ORDER_BY_LINEAR"], "The segment is already sorted by the leading sort keys, so reading stops early."),
    (&["SELECT_PARTIAL_ORDER_BY_DESC"], "The segment is sorted by the leading keys, but the other way round, so every matching row is still read."),
    (&["SELECT_EMPTY", "AGGREGATE_EMPTY"], "The limit is 0: only the columns' names and types are returned."),
    (&["SELECT_STREAMING"], "Sends matching rows on in blocks."),
    (&["AGGREGATE"], "Aggregates every matching row, or a star-tree's records."),
    (&["AGGREGATE_NO_SCAN", "AGGREGATE_DICTIONARY", "AGGREGATE_METADATA"], "Answers from the dictionary or the segment's metadata. No row is read, although the statistics count all as scanned."),
    (&["FAST_FILTERED_COUNT"], "Counts the matches straight from the indexes, without reading a row."),
    (&["AGGREGATE_FILTERED"], "Aggregates with FILTER (WHERE …): each filter has a branch of its own below."),
    (&["GROUP_BY", "AGGREGATE_GROUPBY", "AGGREGATE_GROUPBY_ORDERBY"], "Puts every matching row in its group and aggregates it. New groups past numGroupsLimit are dropped."),
    (&["GROUP_BY_FILTERED"], "Groups with FILTER (WHERE …) aggregates: each filter has a branch of its own below."),
    (&["DISTINCT"], "Reads matching rows and keeps each distinct combination."),
    (&["DISTINCT_DICTIONARY"], "Takes the distinct values from the column's dictionary, without reading a row."),
    (&["DISTINCT_INVERTED_INDEX", "DISTINCT_SORTED_INDEX", "DISTINCT_JSON_INDEX"], "Takes the distinct values from an index."),
    (&["TRANSFORM"], "Evaluates these expressions for every matching row."),
    (&["TRANSFORM_PASSTHROUGH"], "Hands the columns on unchanged. It costs nothing."),
    (&["PROJECT"], "Reads these columns for the matching rows. Each value counts as an entry scanned after the filter."),
    (&["DOC_ID_SET"], "Collects the ids of the matching rows, in batches of up to 10,000."),
    (&["REVERSE_DOC_ID_SET"], "Collects the ids of the matching rows from last to first."),
    (&["FILTER_AND"], "Keeps rows that pass every child. Index lookups run first, and scans read only the rows they left."),
    (&["FILTER_OR"], "Keeps rows that pass any child. An indexed child does not spare its siblings any work."),
    (&["FILTER_NOT"], "Keeps the rows that its child rejects."),
    (&["FILTER_EMPTY"], "Known to match nothing in these segments, usually because the value is not in the dictionary. No row is read."),
    (&["FILTER_MATCH_ENTIRE_SEGMENT"], "Every row matches: there is no filter, or it is true for the whole segment. No index is missing."),
    (&["FILTER_FULL_SCAN"], "Reads the column's value row by row. Beside an index lookup under an AND, it reads only the rows that the index left."),
    (&["FILTER_EXPRESSION"], "Evaluates a function row by row. No index on the column inside it can help, and no segment can be pruned by it."),
    (&["FILTER_SORTED_INDEX"], "The segment is sorted by this column, so the matches are a range of rows found by binary search."),
    (&["FILTER_INVERTED_INDEX"], "Looks up the matching rows in the column's inverted index."),
    (&["FILTER_RAW_INVERTED_INDEX"], "Looks up the matching rows in the inverted index of a column without a dictionary."),
    (&["FILTER_RANGE_INDEX"], "Looks up the matching rows in the column's range index."),
    (&["FILTER_JSON_INDEX"], "Looks up the matching rows in the column's JSON index."),
    (&["FILTER_TEXT_INDEX"], "Searches the column's text index, which matches tokens."),
    (&["FILTER_H3_INDEX", "INCLUSION_FILTER_H3_INDEX"], "Finds nearby rows by their H3 cells, and checks only those at the edge exactly."),
    (&["FILTER_BITMAP"], "Takes the rows of a ready bitmap: a null check, or the valid rows of an upsert table."),
    (&["FILTER_STARTREE_INDEX"], "Reads pre-aggregated records from a star-tree in place of rows."),
    (&["FILTER_MAP"], "Tests one key of a map column. With delegateTo:expression_filter that is done row by row, despite the name map_index."),
    (&["FILTER_COMBINED"], "Joins the query's WHERE with an aggregate's own FILTER."),
    (&["VECTOR_SIMILARITY_INDEX", "VECTOR_SIMILARITY_RADIUS"], "Finds approximate nearest neighbours in the column's vector index."),
    (&["VECTOR_SIMILARITY_EXACT_SCAN"], "Computes the distance to every vector: exact, but by brute force."),
    (&["DOC_ID_SET_BITMAP", "DOC_ID_SET_RANGE"], "Hands on a ready set of row ids."),
];

/// The meaning of an operator such as `FILTER_FULL_SCAN`.
pub fn explain(name: &str) -> &'static str {
    look_up(name)
        .unwrap_or("An operator that segscope does not know, perhaps of a newer release. It is shown as it was pasted.")
}

pub fn is_known(name: &str) -> bool {
    look_up(name).is_some()
}

/// From the end, where the filters are: a large plan is nearly all filters.
fn look_up(name: &str) -> Option<&'static str> {
    OPERATORS.iter().rfind(|(names, _)| names.contains(&name)).map(|(_, meaning)| *meaning)
}
