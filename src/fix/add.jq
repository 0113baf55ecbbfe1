def key: if type == "object" then .name // .columnName // [.dimensionsSplitOrder, .functionColumnPairs] else . end;
def merge($new):
  if . == null or . == false or . == $new then $new
  elif type == "object" and ($new | type) == "object" then
    reduce ($new | keys_unsorted[]) as $key (.; .[$key] = (.[$key] | merge($new[$key])))
  elif type == "array" and ($new | type) == "array" then
    reduce $new[] as $item (.;
      (map(key == ($item | key)) | index(true)) as $at
      | if $at then .[$at] = (.[$at] | merge($item)) else . + [$item] end)
  else error("it has \(tojson) where \($new | tojson) would go") end;
def field($column): first(.fieldConfigList[]? | select(.name == $column)) // {};
def types: .indexTypes // [.indexType // empty];
def lists($column; $keys): any(.tableIndexConfig[$keys[]] | (arrays[], (objects | keys[])); . == $column);
def is_raw($column):
  lists($column; ["noDictionaryColumns", "noDictionaryConfig"])
  or (field($column) | .encodingType == "RAW" or .indexes.dictionary.disabled == true);
def leaves_out:
  any(.includePaths, .excludePaths, .excludeFields, .indexPaths, .excludeArray, .maxLevels, .maxValueLength;
    IN(null, false, [], 0, -1) | not);
def step($step):
  . as $config | field($step.column) as $field
  | if $step.only and $step.only != .tableType then .
    elif $step.needsStarTree and (.tableIndexConfig | (.starTreeIndexConfigs | length) == 0 and (.enableDefaultStarTree | not)) then
      error("it has no star-tree, so a reload would delete those that segments still have")
    elif any($step.dictionaries[]?; . as $column | $config | is_raw($column)) then
      error("it stores \($step.dictionaries | join(" or ")) raw; give segscope this config for other advice")
    elif $step.field and (.upsertConfig.mode // "" | ascii_upcase) == "PARTIAL" then
      error("it has partial upsert, under which a new column would drift from its source")
    elif $step.index == null then merge($step.add)
    elif $field.indexes[$step.index].disabled == true then error("it turns the \($step.index) index of \($step.column) off")
    elif $step.index == "json" and any(.tableIndexConfig.jsonIndexConfigs[$step.column], $field.indexes.json; leaves_out) then
      error("its JSON index of \($step.column) leaves paths or values out")
    elif $field.indexes[$step.index] or lists($step.column; $step.lists)
      or (($step.lists | length) == 0 and any($field | types[]; ascii_downcase == $step.index)) then .
    elif $step.index == "json" and (.tableIndexConfig.jsonIndexConfigs | length) > 0 then
      merge({tableIndexConfig: {jsonIndexConfigs: {($step.column): {}}}})
    elif $step.add.fieldConfigList then
      ($field.encodingType // if is_raw($step.column) then "RAW" else "DICTIONARY" end) as $encoding
      | merge({fieldConfigList: [{name: $step.column, encodingType: $encoding, indexTypes: ($field | types)}]})
      | merge($step.add)
    else merge($step.add) end;
def config: reduce ($steps[] | select(.add)) as $step (.; step($step));
def schema:
  reduce ($steps[] | .field // empty) as $field (.;
    if any(.metricFieldSpecs[]?, .dateTimeFieldSpecs[]?; .name == $field.name) then error("it has \($field.name) already")
    else merge({dimensionFieldSpecs: [$field]}) end);
