#include "base/random.h"
#include "tests/workloads/logs/sql/sql_testing.h"

namespace lakesim {
namespace {

std::string repeated_sql(std::string_view text, int times) {
  return fmt::format("{}", fmt::join(std::vector(times, text), ""));
}

std::optional<std::string> cache_key_of_condition(const std::string& condition) {
  SqlParser parser(SqlDialect::trino);
  const std::string sql = "SELECT * FROM t WHERE " + condition;
  return PartitionFilter(parser.parse(sql, sample_now()).scans.at(0).filter, kSampleColumns)
      .cache_key();
}

}  // namespace

TEST_CASE("conditions on partition columns choose partitions") {
  check_sql_cases(
      SqlDialect::trino,
      {
          {"dt = '2024-03-02'", "t[2]"},
          {"T.\"DT\" = DATE '2024-03-02' AND id > 0", "t[2]"},
          {"'2024-03-02' < dt", "t[3,4,5]"},
          {"dt <> '2024-03-02' /* AND dt = '2024-03-01' */", "t[1,3,4,5]"},
          {"dt = 20240302", "t[2]"},
          {"dt IN ('2024-03-01', '2024-03-04') AND region = 'eu'", "t[1eu,4eu]"},
          {"dt NOT IN ('2024-03-01', '2024-03-04')", "t[2,3,5]"},
          {"id BETWEEN 1 AND 2 AND dt BETWEEN '2024-03-02' AND '2024-03-03'", "t[2,3]"},
          {"NOT (dt BETWEEN '2024-03-02' AND '2024-03-04' OR region = 'us')", "t[1eu,5eu]"},
          {"dt = '2024-03-01' AND region = 'eu' OR dt = '2024-03-02' AND region = 'us'",
           "t[1eu,2us]"},
          {"dt = '2024-03-01' OR id = 7", "t"},
          {"dt LIKE '2024-03-0%' AND region LIKE 'u%'", "t[1us,2us,3us,4us,5us]"},
          {"dt >= '2024-03' AND dt < '2024-03-02 10:00:00'", "t[1,2]"},
          {"CAST(dt AS date) = DATE '2024-03-02' OR date(dt) > DATE '2024-03-04'", "t[2,5]"},
          {"region IS NULL", "t[]"},
          {"1 = 1 AND CASE WHEN a AND b THEN 1 END = 1 AND dt = '2024-03-02' ORDER BY 1 LIMIT 5",
           "t[2]"},
          {"1 = 0", "t[]"},
          {"format = 'x' AND offset > 0 AND dt = '2024-03-02'", "t[2]"},
      },
      "SELECT * FROM t WHERE ");
}

TEST_CASE("a condition that is not understood passes every partition, and is marked") {
  check_sql_cases(SqlDialect::trino,
                  {
                      {"substr(dt, 10) = '1'", "t?"},
                      {"upper(region) = 'EU' AND dt = '2024-03-02'", "t[2]?"},
                      {"dt = (SELECT max(dt) FROM u)", "t?; u"},
                      {"dt IN (SELECT dt FROM u WHERE dt = '2024-03-01')", "t?; u[1]"},
                      {"dt = ?", "t?"},
                      {"dt LIKE '%-01'", "t?"},
                      {"upper(name) = 'X'", "t"},
                      {"dt = '2024-03-01' OR (dt = '2024-", "t?"},
                  },
                  "SELECT * FROM t WHERE ");
}

TEST_CASE("dates are counted from the query's time") {
  check_sql_cases(SqlDialect::clickhouse,
                  {
                      {"= today()", "t[5]"},
                      {"= yesterday()", "t[4]"},
                      {">= current_date - 2", "t[3,4,5]"},
                      {"= CURRENT_DATE() - INTERVAL 1 DAY", "t[4]"},
                      {"= CAST(current_date - INTERVAL '3' DAY AS varchar)", "t[2]"},
                      {"> now() - INTERVAL '36 hours'", "t[4,5]"},
                      {"= date_add('day', -2, current_date)", "t[3]"},
                      {"= date_sub(curdate(), 4)", "t[1]"},
                      {"= date_sub(DAY, 4, today())", "t[1]"},
                      {"= toYYYYMMDD(subtractDays(today(), 1))", "t[4]"},
                      {"= (today() - toIntervalDay(2))", "t[3]"},
                      {"= date_format(date_sub(now(), interval 1 day), '%Y%m%d')", "t[4]"},
                      {"= format_datetime(current_timestamp, 'yyyy-MM-dd')", "t[5]"},
                      {"= date_trunc('month', current_date)", "t[1]"},
                      {"= date_trunc('week', current_date)", "t[4]"},
                      {"= toDate('2024-01-31') + INTERVAL 1 MONTH + 2", "t[2]"},
                      {"= '2024-03-03'::date", "t[3]"},
                      {"= today() + 999999999", "t?"},
                  },
                  "SELECT * FROM t WHERE dt ");
  SqlParser parser(SqlDialect::clickhouse);
  CHECK(spelt_filter(parser.parse("SELECT * FROM t WHERE dt = today()").scans.at(0).filter) == "?");
}

TEST_CASE("conditions reach tables through aliases, joins, sub-queries and CTEs") {
  check_sql_cases(
      SqlDialect::trino,
      {
          {"SELECT extract(day FROM x), a IS DISTINCT FROM b FROM c.\"D\".t", "c.D.t"},
          {"SELECT * FROM a x, b AS y WHERE x.dt = '2024-03-01' AND y.dt = '2024-03-02'",
           "a[1]; b[2]"},
          {"SELECT * FROM dw.a JOIN b ON a.id = b.id WHERE dw.a.dt = '2024-03-01'", "dw.a[1]; b"},
          {"SELECT * FROM a JOIN b ON a.dt = b.dt JOIN c ON c.dt = b.dt WHERE a.dt = '2024-03-01'",
           "a[1]; b[1]; c[1]"},
          {"SELECT * FROM a JOIN b USING (dt) JOIN c ON c.id = a.id WHERE b.dt = '2024-03-01'",
           "a[1]; b[1]; c"},
          {"SELECT * FROM a, days WHERE dt = day AND day = '2024-03-02'", "a[2]; days[2]"},
          {"SELECT * FROM a LEFT JOIN b ON a.dt = '2024-03-01' AND b.dt = '2024-03-02'", "a; b[2]"},
          {"SELECT * FROM a RIGHT OUTER JOIN b ON a.dt = '2024-03-01' AND b.dt = '2024-03-02'",
           "a[1]; b"},
          {"SELECT * FROM a FULL JOIN b ON a.dt = '2024-03-01'", "a; b"},
          {"SELECT * FROM a LEFT JOIN b ON a.dt = b.dt WHERE a.dt = '2024-03-01' AND b.dt IS NULL",
           "a[1]; b[1]"},
          {"SELECT * FROM ((a JOIN b ON a.id = b.id) JOIN c ON c.dt = '2024-03-03')", "a; b; c[3]"},
          {"SELECT * FROM (SELECT dt AS day, sum(x) FROM a GROUP BY 1) s WHERE s.day = "
           "'2024-03-01'",
           "a[1]"},
          {"SELECT * FROM (SELECT other AS dt FROM a) WHERE dt = '2024-03-01'", "a"},
          {"SELECT * FROM (SELECT substr(dt, 1, 7) m FROM a) WHERE m = '2024-03'", "a?"},
          {"SELECT * FROM (SELECT * FROM a LIMIT 5) WHERE dt = '2024-03-01'", "a"},
          {"SELECT * FROM (SELECT x.* FROM a x JOIN b ON x.id = b.id) WHERE dt = '2024-03-01'",
           "a[1]; b"},
          {"SELECT * FROM (SELECT id, dt FROM a UNION ALL SELECT id, dt AS d FROM b) u (i, day) "
           "WHERE day = '2024-03-01'",
           "a[1]; b[1]"},
          {"(SELECT 1 FROM a WHERE dt = '2024-03-01') EXCEPT (SELECT 1 FROM b) ORDER BY 1",
           "a[1]; b"},
          {"WITH a AS (SELECT * FROM a WHERE dt > '2024-03-01'), c AS (SELECT * FROM a) "
           "SELECT * FROM c x JOIN c y ON x.id = y.id WHERE x.dt < '2024-03-04'",
           "a[2,3]; a[2,3,4,5]"},
          {"WITH unused AS (SELECT * FROM a) SELECT 1", "nothing"},
          {"WITH RECURSIVE r (n) AS (SELECT 1 FROM a UNION ALL SELECT n FROM r) SELECT * FROM r",
           "a"},
          {"SELECT (SELECT 1 FROM b) FROM a WHERE EXISTS (SELECT 1 FROM c WHERE dt = '2024-03-01')",
           "a; b; c[1]"},
          {"SELECT * FROM a CROSS JOIN UNNEST(x) WITH ORDINALITY AS u (v, n), LATERAL (SELECT 1 "
           "FROM b)",
           "a; b"},
          {"SELECT * FROM a FOR VERSION AS OF 7 x WHERE x.dt = '2024-03-01'", "a[1]"},
          {"SELECT '\\' FROM a WHERE region = 'it''s'", "a[]"},
          {"EXECUTE IMMEDIATE 'SELECT ''?'' FROM a WHERE dt = ?' USING DATE '2024-03-01'", "a[1]"},
      });
}

TEST_CASE("the clauses of ClickHouse, StarRocks, Doris and Hive are followed") {
  check_sql_cases(SqlDialect::clickhouse,
                  {
                      {"WITH today() - 1 AS d SELECT * EXCEPT (x) FROM a FINAL PREWHERE dt >= d "
                       "WHERE region = 'eu' "
                       "SETTINGS x = 1 FORMAT Null;",
                       "a[4eu,5eu]"},
                      {"SELECT * FROM a LEFT ARRAY JOIN xs, ys GLOBAL ANY LEFT JOIN b USING dt "
                       "WHERE a.dt IN ['2024-03-01']",
                       "a[1]; b[1]"},
                      {"SELECT 'it\\'s' FROM numbers(5), `hive$$dw`.t # , x", "hive$$dw.t"},
                      {"SELECT 1 FROM t -- once two lines WHERE dt = 1", "t?"},
                  });
  check_sql_cases(
      SqlDialect::mysql,
      {
          {"select /*+ SET_VAR(a=1) */ * from `a` join [broadcast] b on a.id = b.id where `a`.`dt` "
           "= \"2024-03-01\"",
           "a[1]; b"},
          {"select * from a lateral view explode(m) e as k, v where dt = '2024-03-01'", "a[1]"},
      });
}

TEST_CASE("filters are equal when Trino would cache one list of names for them") {
  const auto key = cache_key_of_condition;
  CHECK(key("dt = '2024-03-01' AND id > 5") == key("id < 2 AND '2024-03-01' = dt"));
  CHECK(key("dt IN ('2024-03-02', '2024-03-01')") == key("dt = '2024-03-01' OR dt = '2024-03-02'"));
  CHECK(key("dt BETWEEN '2024-03-01' AND current_date") ==
        key("dt <= '2024-03-05' AND dt >= '2024-03-01'"));
  CHECK(key("substr(dt, 10) = '1'") == key("id = 1"));
  CHECK(key("id = 1").value().empty());
  CHECK_FALSE(key("dt = frob(1)"));
  CHECK(key("dt >= '2024-03-02'") != key("dt > '2024-03-01'"));
  CHECK(key("dt >= '2024-03-02'") != key("dt = '2024-03-02'"));
  CHECK(key("dt = '2024-03-02'") != key("dt = '2024-03-02' AND region = 'eu'"));
}

TEST_CASE("a filter passes exactly the partitions on which its condition is true") {
  // A random condition, and its truth on each of the ten sample partitions as a bit.
  struct Condition {
    std::string sql;
    unsigned truth;
  };
  Random random({11});
  const auto make = [&](const auto& self, int depth) -> Condition {
    const auto kind = random.below(depth == 0 ? 4 : 9);
    const auto day = static_cast<unsigned>(random.below(5));
    const std::string date = fmt::format("'2024-03-0{}'", day + 1);
    const unsigned before = (1U << (2 * day)) - 1;
    if (kind < 4) {
      return std::vector<Condition>{{"dt = " + date, 3U << (2 * day)},
                                    {"dt < " + date, before},
                                    {date + " <= dt", 1023 & ~before},
                                    {"region IN ('eu', 'ap')", 0b0101010101}}[kind];
    }
    const Condition a = self(self, depth - 1);
    const Condition b = self(self, depth - 1);
    return kind == 4  ? Condition{"NOT (" + a.sql + ")", 1023 & ~a.truth}
           : kind < 7 ? Condition{"(" + a.sql + " OR " + b.sql + ")", a.truth | b.truth}
                      : Condition{a.sql + " AND " + b.sql, a.truth & b.truth};
  };
  SqlParser parser(SqlDialect::trino);
  for (int trial = 0; trial < 200; ++trial) {
    const Condition condition = make(make, 4);
    const std::string sql = "SELECT * FROM t WHERE " + condition.sql;
    const PartitionFilter filter(parser.parse(sql).scans.at(0).filter, kSampleColumns);
    unsigned passed = 0;
    for (unsigned bit = 0; bit < 10; ++bit) {
      const std::vector keys{
          value_key(fmt::format("2024030{}", bit / 2 + 1), ValueType::day).value(),
          value_key(bit % 2 == 0 ? "eu" : "us", ValueType::text).value()};
      passed |= filter_passes(filter, keys) ? 1U << bit : 0;
    }
    CAPTURE(sql);
    REQUIRE(passed == condition.truth);
  }
}

TEST_CASE("a statement that is too deep or too much work is given up") {
  std::string doubling = "WITH c0 AS (SELECT * FROM t)";
  for (int i = 1; i <= 40; ++i) {
    doubling += fmt::format(", c{} AS (SELECT * FROM c{}, c{})", i, i - 1, i - 1);
  }
  SqlParser parser(SqlDialect::trino);
  CHECK_FALSE(parser.parse(doubling + " SELECT * FROM c40").is_complete);
  CHECK_FALSE(
      parser.parse("SELECT * FROM t WHERE " + repeated_sql("(", 5000) + repeated_sql(")", 5000))
          .is_complete);
  CHECK(spelt_statement("SELECT * FROM t WHERE dt = " + repeated_sql("INTERVAL ", 5000),
                        SqlDialect::trino) == "t?");
  CHECK(spelt_statement("WITH d AS d SELECT * FROM t WHERE dt = d", SqlDialect::trino) == "t?");
}

}  // namespace lakesim
