import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.*;
import org.apache.helix.manager.zk.ZkBaseDataAccessor;
import org.apache.helix.model.ExternalView;
import org.apache.helix.model.IdealState;
import org.apache.helix.store.zk.ZkHelixPropertyStore;
import org.apache.helix.zookeeper.datamodel.ZNRecord;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.pinot.broker.routing.instanceselector.*;
import org.apache.pinot.broker.routing.manager.BaseBrokerRoutingManager;
import org.apache.pinot.common.metadata.ZKMetadataProvider;
import org.apache.pinot.common.metrics.BrokerMetrics;
import org.apache.pinot.common.request.BrokerRequest;
import org.apache.pinot.common.request.PinotQuery;
import org.apache.pinot.spi.config.table.*;
import org.apache.pinot.spi.env.PinotConfiguration;
import org.apache.pinot.spi.metrics.NoopPinotMetricsRegistry;
import org.apache.pinot.spi.utils.builder.TableConfigBuilder;
import org.apache.zookeeper.data.Stat;

/** Asks Pinot's own instance selectors how they route a table. The options are in README.md beside this file. */
public class RoutingOracle {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final BrokerMetrics METRICS = new BrokerMetrics(new NoopPinotMetricsRegistry());
  private static final Clock CLOCK = Clock.fixed(Instant.now(), ZoneOffset.UTC);
  private static final Set<String> OPTIONS = Set.of("--ideal", "--external", "--selector", "--down", "--request-id",
      "--side", "--table", "--partitions", "--age", "--option", "--upsert");

  /** Answers the command line or, when that is empty, each line of standard input. */
  public static void main(String[] args) throws Exception {
    Configurator.setRootLevel(Level.OFF);
    if (args.length > 0) {
      System.out.println(JSON.writeValueAsString(route(new Options(args))));
      return;
    }
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      System.out.println(JSON.writeValueAsString(route(new Options(line.trim().split("\\s+")))));
    }
  }

  private static Map<String, Object> route(Options options) throws Exception {
    String idealFile = Objects.requireNonNull(options.last("--ideal", null), "--ideal is required");
    JsonNode idealJson = JSON.readTree(new File(idealFile));
    String side = options.last("--side", idealJson.hasNonNull("OFFLINE") ? "OFFLINE" : "REALTIME");
    TableConfig table = tableConfig(options, side);
    // These two constructors copy the record, as they do in a broker; the copy decides the order of segments.
    IdealState ideal = new IdealState(assignment(table, idealJson.path(side)));
    JsonNode externalJson = JSON.readTree(new File(options.last("--external", idealFile)));
    ExternalView external = new ExternalView(assignment(table, externalJson.path(side)));

    Set<String> enabled = new HashSet<>();
    ideal.getRecord().getMapFields().values().forEach(states -> enabled.addAll(states.keySet()));
    options.all("--down").forEach(enabled::remove);
    Set<String> segments = routedSegments(ideal);
    InstanceSelector selector = InstanceSelectorFactory.getInstanceSelector(table, propertyStore(options, table),
        METRICS, null, CLOCK, new PinotConfiguration(), enabled, Map.of(), ideal, external, segments);

    List<Object> answers = new ArrayList<>();
    for (String id : options.all("--request-id").isEmpty() ? List.of("0") : options.all("--request-id")) {
      answers.add(answer(options, selector, new ArrayList<>(segments), Long.parseLong(id)));
    }
    Map<String, Object> result = new LinkedHashMap<>();
    result.put("answers", answers);
    result.put("walk", segments);
    result.put("candidates", candidates(selector, segments));
    result.put("serving", new TreeSet<>(selector.getServingInstances()));
    return result;
  }

  private static Map<String, Object> answer(Options options, InstanceSelector selector, List<String> walk, long id) {
    PinotQuery query = new PinotQuery();
    query.setQueryOptions(options.pairs("--option"));
    BrokerRequest request = new BrokerRequest();
    request.setPinotQuery(query);

    Map<String, Object> answer = new LinkedHashMap<>();
    answer.put("selector", options.last("--selector", "balanced"));
    answer.put("down", options.all("--down"));
    answer.put("requestId", id);
    try {
      InstanceSelector.SelectionResult picks = selector.select(request, walk, id);
      answer.put("segmentsByServer", byServer(picks.getSegmentToInstanceMap()));
      if (!picks.getOptionalSegmentToInstanceMap().isEmpty()) {
        answer.put("optionalByServer", byServer(picks.getOptionalSegmentToInstanceMap()));
      }
      answer.put("unavailable", new TreeSet<>(picks.getUnavailableSegments()));
    } catch (RuntimeException queryFailure) {
      answer.put("error", queryFailure.getMessage());
    }
    return answer;
  }

  private static TableConfig tableConfig(Options options, String side) {
    TableConfigBuilder builder = new TableConfigBuilder(TableType.valueOf(side))
        .setTableName(options.last("--table", "orders"))
        .setRoutingConfig(new RoutingConfig(null, null, options.last("--selector", "balanced"), null));
    if (Boolean.parseBoolean(options.last("--upsert", "false"))) {
      builder.setUpsertConfig(new UpsertConfig(UpsertConfig.Mode.FULL));
    }
    return builder.build();
  }

  /** Keeps the file's key order, so that unsorted state maps reach Pinot unsorted. */
  private static ZNRecord assignment(TableConfig table, JsonNode side) {
    if (!side.isObject()) {
      throw new IllegalArgumentException("Expected the controller's JSON with a " + table.getTableType() + " side");
    }
    ZNRecord record = new ZNRecord(table.getTableName());
    record.setMapFields(JSON.convertValue(side, new TypeReference<Map<String, Map<String, String>>>() { }));
    return record;
  }

  /** The broker's own, private, choice of segments. The set's iteration order is the order of the walk. */
  @SuppressWarnings("unchecked")
  private static Set<String> routedSegments(IdealState ideal) throws ReflectiveOperationException {
    Method method = BaseBrokerRoutingManager.class.getDeclaredMethod("getOnlineSegments", IdealState.class);
    method.setAccessible(true);
    return (Set<String>) method.invoke(null, ideal);
  }

  /** Each candidate as SERVER#REPLICA_ID, followed by "?" when it is not online. */
  private static Map<String, List<String>> candidates(InstanceSelector selector, Set<String> segments)
      throws ReflectiveOperationException {
    Field field = BaseInstanceSelector.class.getDeclaredField("_segmentStates");
    field.setAccessible(true);
    SegmentStates states = (SegmentStates) field.get(selector);
    Map<String, List<String>> result = new TreeMap<>();
    for (String segment : segments) {
      List<SegmentInstanceCandidate> list = Objects.requireNonNullElse(states.getCandidates(segment), List.of());
      result.put(segment, list.stream()
          .map(c -> c.getInstance() + "#" + c.getIdealStateReplicaId() + (c.isOnline() ? "" : "?")).toList());
    }
    return result;
  }

  private static Map<String, Set<String>> byServer(Map<String, String> serverOfSegment) {
    Map<String, Set<String>> result = new TreeMap<>();
    serverOfSegment.forEach((segment, server) -> result.computeIfAbsent(server, s -> new TreeSet<>()).add(segment));
    return result;
  }

  /** What a selector reads from ZooKeeper: creation times and instance partitions. */
  private static MemoryStore propertyStore(Options options, TableConfig table) throws IOException {
    MemoryStore store = new MemoryStore();
    options.pairs("--age").forEach((segment, seconds) -> {
      ZNRecord metadata = new ZNRecord(segment);
      metadata.setLongField("segment.creation.time", CLOCK.millis() - 1000 * Long.parseLong(seconds));
      store.records.put(ZKMetadataProvider.constructPropertyStorePathForSegment(table.getTableName(), segment), metadata);
    });
    for (String file : options.all("--partitions")) {
      for (JsonNode entry : JSON.readTree(new File(file))) {
        ZNRecord partitions = new ZNRecord(entry.get("instancePartitionsName").asText());
        partitions.setListFields(JSON.convertValue(entry.get("partitionToInstancesMap"),
            new TypeReference<TreeMap<String, List<String>>>() { }));
        store.records.put(ZKMetadataProvider.constructPropertyStorePathForInstancePartitions(partitions.getId()), partitions);
      }
    }
    return store;
  }

  private static class MemoryStore extends ZkHelixPropertyStore<ZNRecord> {
    final Map<String, ZNRecord> records = new HashMap<>();

    MemoryStore() {
      super((ZkBaseDataAccessor<ZNRecord>) null, null, null);
    }

    @Override
    public void start() {
      // There is no ZooKeeper to connect to.
    }

    @Override
    public ZNRecord get(String path, Stat stat, int flags) {
      return records.get(path);
    }

    @Override
    public List<ZNRecord> get(List<String> paths, List<Stat> stats, int flags, boolean mustExist) {
      return paths.stream().map(records::get).toList();
    }
  }

  /** Every option takes one value and may be repeated. */
  private static class Options {
    private final Map<String, List<String>> values = new HashMap<>();

    Options(String[] args) {
      for (int i = 0; i < args.length; i += 2) {
        if (!OPTIONS.contains(args[i]) || i + 1 == args.length) {
          throw new IllegalArgumentException("Unknown option or missing value: " + args[i]);
        }
        values.computeIfAbsent(args[i], name -> new ArrayList<>()).add(args[i + 1]);
      }
    }

    List<String> all(String name) {
      return values.getOrDefault(name, List.of());
    }

    String last(String name, String fallback) {
      return all(name).stream().reduce(fallback, (earlier, later) -> later);
    }

    Map<String, String> pairs(String name) {
      Map<String, String> pairs = new HashMap<>();
      all(name).forEach(pair -> pairs.put(pair.split("=", 2)[0], pair.split("=", 2)[1]));
      return pairs;
    }
  }
}
