// Records what the real Guava, Caffeine and libCacheSim do on the traces that real_caches_test.cpp
// generates. With Guava 31.1, Caffeine 3.1.8 and the cachesim program of libCacheSim aa0fc40, in
// this folder:
//
//   java -cp guava.jar:caffeine.jar Record.java PATH/TO/cachesim
//
// SplittableRandom draws the same numbers as lakesim's Random.
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Ticker;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import java.io.PrintWriter;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

public class Record {
  static final int KEYS = 120;
  static long now;
  static int weight;
  static char answer;

  static int below(SplittableRandom random, int count) {
    return (int) (random.nextDouble() * count);
  }

  static int skewed(SplittableRandom random, int count) {
    double u = random.nextDouble();
    return (int) (u * u * u * u * count);
  }

  static Object field(Object owner, Class<?> type, String name) throws Exception {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field.get(owner);
  }

  static Object call(Object owner, String name, Class<?> type, Object argument) throws Exception {
    Method method = owner.getClass().getDeclaredMethod(name, type);
    method.setAccessible(true);
    return method.invoke(owner, argument);
  }

  // For each key, a number that Guava's hash sends to the segment that lakesim's sends the key to.
  static int[] standIns(LoadingCache<Integer, Integer> cache) throws Exception {
    Object map = field(cache, cache.getClass().getSuperclass(), "localCache");
    Object[] segments = (Object[]) field(map, map.getClass(), "segments");
    int[] numbers = new int[KEYS];
    int number = 0;
    for (int key = 0; key < KEYS; key++) {
      long scrambled = new SplittableRandom(key - 0x9e3779b97f4a7c15L).nextLong();
      Object wanted = segments[(int) (scrambled & (segments.length - 1))];
      while (call(map, "segmentFor", int.class, call(map, "hash", Object.class, ++number))
          != wanted) {}
      numbers[key] = number;
    }
    return numbers;
  }

  static String guava(int limit, int heaviest, String expire, int ttl, int refresh)
      throws Exception {
    CacheBuilder<Integer, Integer> builder =
        CacheBuilder.newBuilder().maximumWeight(limit).weigher((Integer k, Integer v) -> v);
    builder.ticker(new Ticker() {
      public long read() { return TimeUnit.SECONDS.toNanos(now); }
    });
    if (ttl > 0 && expire.equals("after_write")) builder.expireAfterWrite(ttl, TimeUnit.SECONDS);
    if (ttl > 0 && expire.equals("after_access")) builder.expireAfterAccess(ttl, TimeUnit.SECONDS);
    if (refresh > 0) builder.refreshAfterWrite(refresh, TimeUnit.SECONDS);
    LoadingCache<Integer, Integer> cache = builder.build(new CacheLoader<Integer, Integer>() {
      public Integer load(Integer key) {
        answer = 'm';
        return weight;
      }
      public ListenableFuture<Integer> reload(Integer key, Integer old) {
        answer = 'r';
        return Futures.immediateFuture(weight);
      }
    });
    int[] numbers = standIns(cache);
    SplittableRandom random = new SplittableRandom(limit);
    StringBuilder answers = new StringBuilder();
    now = 0;
    for (int i = 0; i < 1500; i++) {
      now += below(random, 2);
      int key = numbers[skewed(random, KEYS)];
      weight = 1 + below(random, heaviest);
      answer = 'h';
      if (below(random, 20) == 0) {
        cache.invalidate(key);
        answer = '-';
      } else {
        cache.get(key);
      }
      answers.append(answer);
    }
    return answers.toString();
  }

  static int keyOf(String pattern, int request, SplittableRandom random) {
    int key = skewed(random, 20000);
    if (pattern.equals("scans") && request % 3 == 0) return 20000 + request / 3;
    if (pattern.equals("shifting")) return key + request / 20000 * 1000;
    if (pattern.equals("loop") && request % 2 == 0) return 20000 + request / 2 % 3000;
    return key;
  }

  static int caffeineMisses(String pattern, int capacity, int keyOffset) {
    var cache = Caffeine.newBuilder().executor(Runnable::run).maximumSize(capacity).build();
    SplittableRandom random = new SplittableRandom(capacity);
    int misses = 0;
    for (int request = 0; request < 100000; request++) {
      Integer key = keyOf(pattern, request, random) + keyOffset;
      if (cache.getIfPresent(key) == null) {
        cache.put(key, key);
        misses++;
      }
      cache.cleanUp(); // Otherwise it may drop reads from its buffer.
    }
    return misses;
  }

  // cachesim prints ratios with four decimals, which give exact counts for this many requests.
  static final int PEER_REQUESTS = 10000;

  static Path oracleGeneralTrace(String pattern) throws Exception {
    SplittableRandom random = new SplittableRandom(1);
    int[] keys = new int[PEER_REQUESTS];
    for (int i = 0; i < keys.length; i++) keys[i] = keyOf(pattern, i, random);
    ByteBuffer records = ByteBuffer.allocate(24 * keys.length).order(ByteOrder.LITTLE_ENDIAN);
    var nextUses = new HashMap<Integer, Long>();
    for (int i = keys.length - 1; i >= 0; i--) {
      records.position(24 * i);
      records.putInt(i).putLong(keys[i] + 1).putInt(1 + keys[i] * 37 % 100);
      records.putLong(nextUses.getOrDefault(keys[i], -1L));
      nextUses.put(keys[i], i + 1L);
    }
    return Files.write(Files.createTempDirectory("trace").resolve("t.oracleGeneral"), records.array());
  }

  // Writes a row for each eviction policy and capacity. A unit of "B" counts sizes.
  static void recordPeer(PrintWriter out, String cachesim, String pattern, String evictions,
      String capacities, String unit) throws Exception {
    Path trace = oracleGeneralTrace(pattern);
    for (String eviction : evictions.split(",")) {
      Process process = new ProcessBuilder(cachesim, trace.toString(), "oracleGeneralBin",
              eviction, capacities, "--ignore-obj-size", unit.isEmpty() ? "1" : "0",
              "--num-thread", "1")
          .directory(trace.getParent().toFile())
          .redirectError(ProcessBuilder.Redirect.DISCARD).start();
      Matcher line = Pattern.compile("size +(\\d+).*? miss ratio ([0-9.]+), byte miss ratio ([0-9.]+)")
          .matcher(new String(process.getInputStream().readAllBytes()));
      for (String capacity : capacities.split(",")) {
        line.find();
        out.printf("%s,%s,%s,%d,%s%n", pattern, eviction, capacity + unit,
            Math.round(Double.parseDouble(line.group(2)) * PEER_REQUESTS),
            unit.isEmpty() ? "" : line.group(3));
      }
    }
  }

  public static void main(String[] arguments) throws Exception {
    try (PrintWriter out = new PrintWriter("libcachesim.csv")) {
      out.println("pattern,eviction,capacity,misses,byte_miss_ratio");
      for (String pattern : List.of("steady", "scans", "loop")) {
        recordPeer(out, arguments[0], pattern,
            "lru,fifo,clock,lfu,arc,sieve,belady,2q,lirs,gdsf", "200,2000", "");
        recordPeer(out, arguments[0], pattern, "lru,fifo,clock,sieve,2q,gdsf", "10000,90000", "B");
      }
    }
    try (PrintWriter out = new PrintWriter("guava.csv")) {
      out.println("capacity,heaviest,expire,ttl,refresh_after,answers");
      int[][] cases = { // capacity, heaviest, after access, ttl, refresh after
        {1, 1, 0, 0, 0}, {19, 1, 0, 0, 0}, {20, 1, 0, 0, 0}, {39, 1, 0, 0, 0}, {40, 1, 0, 0, 0},
        {43, 1, 0, 0, 0}, {201, 60, 0, 0, 0}, {1000, 1, 0, 5, 0}, {1001, 1, 1, 5, 0},
        {1002, 1, 0, 0, 4}, {1003, 1, 0, 9, 3}, {1004, 1, 1, 6, 4}, {21, 1, 0, 30, 10},
        {150, 45, 1, 20, 8},
      };
      for (int[] c : cases) {
        String expire = c[2] == 1 ? "after_access" : "after_write";
        out.printf("%d,%d,%s,%s,%s,%s%n", c[0], c[1], expire, c[3] > 0 ? c[3] + "s" : "never",
            c[4] > 0 ? c[4] + "s" : "never", guava(c[0], c[1], expire, c[3], c[4]));
      }
    }
    try (PrintWriter out = new PrintWriter("caffeine.csv")) {
      out.println("pattern,capacity,misses");
      for (String pattern : List.of("steady", "scans", "shifting", "loop")) {
        for (int capacity : new int[] {50, 500, 2000}) {
          // The window's path depends on how keys hash, so this is the mean of five numberings.
          int misses = 0;
          for (int run = 0; run < 5; run++) misses += caffeineMisses(pattern, capacity, run * 1000003);
          out.printf("%s,%d,%d%n", pattern, capacity, misses / 5);
        }
      }
    }
  }
}
