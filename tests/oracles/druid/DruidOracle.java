import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.MoreExecutors;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;
import org.apache.druid.client.DruidServer;
import org.apache.druid.client.ImmutableDruidServer;
import org.apache.druid.java.util.common.Intervals;
import org.apache.druid.server.coordination.ServerType;
import org.apache.druid.server.coordinator.CoordinatorDynamicConfig;
import org.apache.druid.server.coordinator.DruidCluster;
import org.apache.druid.server.coordinator.ServerHolder;
import org.apache.druid.server.coordinator.balancer.*;
import org.apache.druid.server.coordinator.loading.*;
import org.apache.druid.server.coordinator.stats.CoordinatorRunStats;
import org.apache.druid.timeline.DataSegment;
import org.apache.druid.timeline.SegmentId;
import org.apache.druid.timeline.partition.NumberedShardSpec;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.config.Configurator;
import org.joda.time.Duration;
import org.joda.time.Interval;

/** Asks Druid's own balancer classes for costs, choices and timings. It holds no cost formula. See README.md. */
public class DruidOracle {
  static final ObjectMapper JSON = new ObjectMapper();
  static final PrintStream OUT = new PrintStream(System.out, true, StandardCharsets.UTF_8);

  public static void main(String[] args) throws IOException {
    Configurator.setRootLevel(Level.OFF);
    String mode = args.length == 0 ? "" : args[0];
    if (mode.equals("place") && args.length >= 2) {
      print(place(Paste.read(new File(args[1])), List.of(args).subList(2, args.length)));
    } else if (mode.equals("cases") && args.length == 2) {
      cases(JSON.readTree(new File(args[1])));
    } else if (mode.equals("caps") && args.length == 2) {
      // [[replicas, threads, period in seconds]]
      for (JsonNode one : JSON.readTree(new File(args[1]))) {
        Duration period = Duration.standardSeconds(one.get(2).asInt());
        OUT.println(SegmentToMoveCalculator.computeMaxSegmentsToMovePerTier(one.get(0).asInt(), one.get(1).asInt(), period));
      }
    } else if (mode.equals("pairs") && args.length == 2) {
      pairs(JSON.readTree(new File(args[1])));
    } else if (mode.equals("bench") && args.length == 3) {
      bench(Integer.parseInt(args[1]), Integer.parseInt(args[2]));
    } else {
      System.err.println("usage: place PASTE.json [SEGMENT_ID...] | cases CASES.json | caps CAPS.json | pairs PAIRS.json | bench 1..6 ROUNDS");
      System.exit(2);
    }
  }

  static void print(JsonNode answer) throws IOException {
    OUT.println(JSON.writerWithDefaultPrettyPrinter().writeValueAsString(answer));
  }

  // ---- place ----

  /** Reads [{paste, segments}] and answers each as `place` would, on a line of its own. */
  static void cases(JsonNode cases) throws IOException {
    for (JsonNode one : cases) {
      List<String> ids = new ArrayList<>();
      one.path("segments").forEach(id -> ids.add(id.asText()));
      OUT.println(place(Paste.read(new File(one.path("paste").asText())), ids));
    }
  }

  static ObjectNode place(Paste paste, List<String> ids) {
    ObjectNode report = JSON.createObjectNode();
    ArrayNode entries = report.putArray("place");
    for (String id : ids) {
      DataSegment segment = paste.segments.get(id);
      if (segment == null) {
        throw new IllegalArgumentException("no S row for " + id);
      }
      paste.tiers.forEach((tier, servers) -> {
        if (servers.stream().anyMatch(server -> server.getSegment(segment.getId()) != null)) {
          entries.add(placeInTier(segment, tier, servers));
        }
      });
    }
    int replicas = paste.tiers.values().stream().flatMap(List::stream).mapToInt(ImmutableDruidServer::getNumSegments).sum();
    int cap = SegmentToMoveCalculator.computeMaxSegmentsToMovePerTier(replicas, 1, Duration.standardSeconds(60));
    ArrayNode budgets = report.putArray("budgets");
    paste.tiers.forEach((tier, servers) -> budgets.addObject()
        .put("tier", tier)
        .put("cap", cap)
        .put("skew", SegmentToMoveCalculator.computeNumSegmentsToMoveToBalanceTier(tier, holders(servers)))
        .put("examined", SegmentToMoveCalculator.computeNumSegmentsToMoveInTier(tier, holders(servers), cap)));
    return report;
  }

  static ObjectNode placeInTier(DataSegment segment, String tier, List<ImmutableDruidServer> servers) {
    ObjectNode entry = JSON.createObjectNode().put("segment", segment.getId().toString()).put("tier", tier);
    Cost cost = new Cost();
    decide(entry, cost, cost::of, segment, servers);
    entry.put("selfCost", digits(CostBalancerStrategy.computeJointSegmentsCost(segment, segment)));

    List<ServerHolder> holders = holders(servers);
    ArrayNode heldBy = entry.putArray("heldBy");
    holders.stream().filter(holder -> holder.isServingSegment(segment)).forEach(holder -> heldBy.add(name(holder)));
    DruidCluster cluster = DruidCluster.builder().addTier(tier, holders.toArray(ServerHolder[]::new)).build();
    entry.put("roundRobin", first(new RoundRobinServerSelector(cluster).getServersInTierToLoadSegment(tier, segment)));

    DiskCost diskCost = new DiskCost();
    decide(entry.putObject("diskNormalized"), diskCost, diskCost::of, segment, servers);
    return entry;
  }

  static void decide(ObjectNode into, BalancerStrategy strategy, ToDoubleBiFunction<DataSegment, ServerHolder> cost,
      DataSegment segment, List<ImmutableDruidServer> servers) {
    // A move changes the holders, so every question gets new ones.
    List<ServerHolder> holders = holders(servers);
    ObjectNode costs = into.putObject("costs");
    for (ServerHolder holder : holders) {
      boolean counts = holder.canLoadSegment(segment) || holder.isServingSegment(segment);
      costs.put(name(holder), counts ? digits(cost.applyAsDouble(segment, holder)) : null);
    }
    // The coordinator offers only eligible servers. With the others among them, the first eligible one would come from
    // the unsorted part of the strategy's heap.
    List<ServerHolder> eligible = holders.stream().filter(holder -> holder.canLoadSegment(segment)).toList();
    into.put("load", first(strategy.findServersToLoadSegment(segment, eligible)));
    ServerHolder source = holders.stream().filter(holder -> holder.isServingSegment(segment)).findFirst().orElseThrow();
    assigner(strategy).moveSegment(segment, source, holders);
    into.put("moveFrom", name(source));
    into.put("moveTo", first(holders.stream().filter(holder -> receives(holder, segment)).iterator()));
  }

  /** The result of query Q1 in the `object` format. Tiers and their servers are in name order. */
  record Paste(Map<String, DataSegment> segments, Map<String, List<ImmutableDruidServer>> tiers) {
    static Paste read(File file) throws IOException {
      JsonNode rows = JSON.readTree(file);
      Map<String, DruidServer> servers = new TreeMap<>();
      Map<String, DataSegment> segments = new HashMap<>();
      for (JsonNode row : rows) {
        String kind = row.path("kind").asText(), owner = row.path("server").asText(), item = row.path("item").asText();
        if (kind.equals("H")) {
          servers.put(owner, historical(owner, item, row.path("max_size").asLong()));
        } else if (kind.equals("S")) {
          SegmentId id = Objects.requireNonNull(SegmentId.tryParse(owner, item), "Druid cannot parse " + item);
          segments.put(item, segment(id, row.path("n").asLong()));
        }
      }
      for (JsonNode row : rows) {
        DruidServer server = servers.get(row.path("server").asText());
        if (row.path("kind").asText().equals("R") && server != null) {
          String item = row.path("item").asText();
          server.addDataSegment(Objects.requireNonNull(segments.get(item), "no S row for " + item));
        }
      }
      Map<String, List<ImmutableDruidServer>> tiers = new TreeMap<>();
      for (DruidServer server : servers.values()) {
        tiers.computeIfAbsent(server.getTier(), tier -> new ArrayList<>()).add(server.toImmutableDruidServer());
      }
      return new Paste(segments, tiers);
    }
  }

  // ---- pairs ----

  /** Reads [{x, y}] of intervals and adds the costs for two segments of one datasource. */
  static void pairs(JsonNode rows) throws IOException {
    for (JsonNode row : rows) {
      DataSegment x = segment(SegmentId.of("ds", Intervals.of(row.path("x").asText()), "v", 0), 1);
      DataSegment y = segment(SegmentId.of("ds", Intervals.of(row.path("y").asText()), "v", 1), 1);
      DruidServer server = historical("h:8083", "tier", 2).addDataSegment(y);
      ((ObjectNode) row)
          .put("joint", digits(CostBalancerStrategy.computeJointSegmentsCost(x, y)))
          .put("jointSwapped", digits(CostBalancerStrategy.computeJointSegmentsCost(y, x)))
          .put("placement", digits(new Cost().of(x, holders(List.of(server.toImmutableDruidServer())).get(0))));
    }
    print(rows);
  }

  // ---- bench ----

  static final int SERVERS = 200, WARM_UP_MOVES = 100;
  static final long HOUR = 3_600_000L, DAY = 24 * HOUR, YEAR_2000 = 946_684_800_000L;

  record Workload(int datasources, int intervals, long intervalMillis, int partitions, int moves) {}

  static final List<Workload> WORKLOADS = List.of(
      new Workload(1, 120_000, HOUR, 1, 1000),
      new Workload(1, 1_000, HOUR, 120, 1000),
      new Workload(1, 6_000, DAY, 20, 1000),
      new Workload(1, 6_000, DAY, 200, 100),
      new Workload(1, 6_000, DAY, 200, 1000),
      new Workload(10, 3_000, DAY, 40, 1000));

  record Replica(int index, DataSegment segment, int server) {}

  record Generated(List<ImmutableDruidServer> servers, List<Replica> moves) {}

  static Generated generate(int number) {
    Workload workload = WORKLOADS.get(number - 1);
    SplitMix64 random = new SplitMix64(number);
    List<DruidServer> servers = new ArrayList<>();
    for (int s = 0; s < SERVERS; s++) {
      servers.add(historical(String.format(Locale.ROOT, "h%03d:8083", s), "tier", 10_000_000_000_000L));
    }
    List<Replica> replicas = new ArrayList<>();
    for (int d = 0; d < workload.datasources; d++) {
      for (int i = 0; i < workload.intervals; i++) {
        long start = YEAR_2000 + i * workload.intervalMillis;
        Interval interval = Intervals.utc(start, start + workload.intervalMillis);
        for (int p = 0; p < workload.partitions; p++) {
          DataSegment segment = segment(SegmentId.of("ds" + d, interval, "v1", p), 500_000_000L);
          int server = random.below(SERVERS);
          servers.get(server).addDataSegment(segment);
          replicas.add(new Replica(replicas.size(), segment, server));
        }
      }
    }
    Set<Replica> moves = new LinkedHashSet<>();
    while (moves.size() < workload.moves) {
      moves.add(replicas.get(random.below(replicas.size())));
    }
    return new Generated(servers.stream().map(DruidServer::toImmutableDruidServer).toList(), List.copyOf(moves));
  }

  /** Prints the median times of `rounds` rounds, and in `to` the server that each examined segment ended on. */
  static void bench(int number, int rounds) {
    Generated cluster = generate(number);
    List<Elapsed> builds = new ArrayList<>(), evaluations = new ArrayList<>();
    List<ServerHolder> holders = List.of();
    // Round -1 is short and untimed: it lets the JIT compile the cost loop.
    for (int round = -1; round < rounds; round++) {
      StrategicSegmentAssigner assigner = assigner(new CostBalancerStrategy(MoreExecutors.newDirectExecutorService()));
      holders = List.of();
      System.gc();
      Elapsed start = Elapsed.now();
      holders = holders(cluster.servers);
      Elapsed built = Elapsed.now();
      for (Replica move : round < 0 ? cluster.moves.subList(0, WARM_UP_MOVES) : cluster.moves) {
        assigner.moveSegment(move.segment, holders.get(move.server), holders);
      }
      Elapsed done = Elapsed.now();
      if (round >= 0) {
        builds.add(built.minus(start));
        evaluations.add(done.minus(built));
      }
    }
    ObjectNode result = JSON.createObjectNode().put("workload", number).put("rounds", rounds);
    result.put("buildMs", median(builds, Elapsed::wallMs)).put("buildCpuMs", median(builds, Elapsed::cpuMs));
    result.put("evaluateMs", median(evaluations, Elapsed::wallMs)).put("evaluateCpuMs", median(evaluations, Elapsed::cpuMs));
    ArrayNode destinations = result.putArray("to");
    for (Replica move : cluster.moves) {
      int to = move.server;
      for (int s = 0; s < SERVERS; s++) {
        to = receives(holders.get(s), move.segment) ? s : to;
      }
      destinations.add(to);
    }
    OUT.println(result);
  }

  static final class SplitMix64 {
    long state;

    SplitMix64(long state) {
      this.state = state;
    }

    int below(int bound) {
      long z = state += 0x9E3779B97F4A7C15L;
      z = (z ^ (z >>> 30)) * 0xBF58476D1CE4E5B9L;
      z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
      return (int) Long.remainderUnsigned(z ^ (z >>> 31), bound);
    }
  }

  record Elapsed(double wallMs, double cpuMs) {
    static Elapsed now() {
      return new Elapsed(System.nanoTime() / 1e6, ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1e6);
    }

    Elapsed minus(Elapsed earlier) {
      return new Elapsed(wallMs - earlier.wallMs, cpuMs - earlier.cpuMs);
    }
  }

  static double median(List<Elapsed> rounds, ToDoubleFunction<Elapsed> field) {
    return Math.round(10 * rounds.stream().mapToDouble(field).sorted().toArray()[rounds.size() / 2]) / 10.0;
  }

  // ---- Druid's objects ----

  /** These two subclasses only expose a protected method. */
  static final class Cost extends CostBalancerStrategy {
    Cost() {
      super(MoreExecutors.newDirectExecutorService());
    }

    double of(DataSegment segment, ServerHolder server) {
      return computePlacementCost(segment, server);
    }
  }

  static final class DiskCost extends DiskNormalizedCostBalancerStrategy {
    DiskCost() {
      super(MoreExecutors.newDirectExecutorService());
    }

    double of(DataSegment segment, ServerHolder server) {
      return computePlacementCost(segment, server);
    }
  }

  /** A load queue that starts empty and sends nothing. ServerHolder itself tracks what a run has queued. */
  static final LoadQueuePeon IDLE_QUEUE = (LoadQueuePeon) Proxy.newProxyInstance(
      LoadQueuePeon.class.getClassLoader(),
      new Class<?>[] {LoadQueuePeon.class},
      (proxy, method, args) -> method.getReturnType() == Set.class ? Set.of() : null);

  static List<ServerHolder> holders(List<ImmutableDruidServer> servers) {
    return servers.stream().map(server -> new ServerHolder(server, IDLE_QUEUE)).toList();
  }

  /** Moves use only the servers passed to `moveSegment`, so the assigner's own cluster can be empty. */
  static StrategicSegmentAssigner assigner(BalancerStrategy strategy) {
    SegmentLoadingConfig config = SegmentLoadingConfig.create(CoordinatorDynamicConfig.builder().build(), 0);
    return new StrategicSegmentAssigner(
        new SegmentLoadQueueManager(null, null), DruidCluster.EMPTY, strategy, config, new CoordinatorRunStats());
  }

  static DruidServer historical(String name, String tier, long maxSize) {
    return new DruidServer(name, name, null, maxSize, null, ServerType.HISTORICAL, tier, 0);
  }

  static DataSegment segment(SegmentId id, long size) {
    return DataSegment.builder(id).shardSpec(new NumberedShardSpec(id.getPartitionNum(), 0)).size(size).build();
  }

  static boolean receives(ServerHolder holder, DataSegment segment) {
    return holder.getActionOnSegment(segment) == SegmentAction.MOVE_TO;
  }

  static String name(ServerHolder holder) {
    return holder.getServer().getName();
  }

  static String first(Iterator<ServerHolder> holders) {
    return holders.hasNext() ? name(holders.next()) : null;
  }

  /** 17 significant digits identify a double exactly. */
  static BigDecimal digits(double value) {
    return new BigDecimal(value).round(new MathContext(17));
  }
}
