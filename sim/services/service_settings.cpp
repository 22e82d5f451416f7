#include "sim/services/service_settings.h"

#include <algorithm>

namespace lakesim {
namespace {

using namespace std::chrono_literals;

Drawn<Duration> lognormal_latency(Duration median, Duration p99) {
  return {Drawn<Duration>::Kind::lognormal, {median, p99}};
}

CallSize paged_call(std::int64_t items, Quota page, Duration fixed, Duration per_item) {
  return {std::max<std::int64_t>(1, (items + page.count - 1) / page.count),
          from_seconds(to_seconds(fixed) + to_seconds(per_item) * static_cast<double>(items))};
}

}  // namespace

void Episode::declare(Options& options) {
  options.add("at", at, "When it starts, from the start of the warm-up.").required();
  options.add("lasts", lasts, "How long it lasts.", Limits::positive()).required();
  options.add("every", every, "How often it recurs.", {.above_zero = true, .takes_never = true});
}

void SlowPeriod::declare(Options& options) {
  when.declare(options);
  options
      .add("factor", factor, "Calls that start then take this many times as long.",
           Limits::between(1, 1e6))
      .required();
}

void ServiceSettings::declare(Options& options) {
  options.add("workers", workers, "Calls served at once. The rest queue, first come first served.");
  options.add("latency", latency, "The time that each request takes, before what its size adds.");
  options.add("price_per_million", price_per_million, "US dollars for a million requests.",
              Limits::between(0, 1e9));
  options.add("rate_limit", rate_limit,
              "Requests beyond this rate are refused. Up to a second's worth may come at once.",
              Limits::positive());
  options.add(
      "timeout", timeout,
      "A caller gives up on a call after this long. The call still takes its worker's time.",
      {.above_zero = true, .takes_never = true});
  options.add("outages", outages, "Times when every call is refused.");
  options.add("slow_periods", slow_periods, "Times when calls take longer.");
  options.add("attempts", attempts, "Tries for a call that is refused or times out. Then it fails.",
              Limits::between(1, 1000));
  options.add(
      "backoff", backoff,
      "The wait before the first retry. It doubles each time, and a random 50% to 100% of it "
      "is taken.");
  options.add("max_backoff", max_backoff, "The wait stops doubling here.");
}

// docs/model.md gives each figure's source, or says that it is assumed.
MetastoreSettings::MetastoreSettings(Preset kind) : preset(kind) {
  if (kind == Preset::hive) {
    service.workers = {32};
    service.latency = lognormal_latency(3970us, 7040us);
    batch_size = {300};
    names_extra = 500us;
    per_name = 4400ns;
    partitions_extra = 2ms;
    per_partition = 32us;
  } else if (kind == Preset::glue) {
    service.latency = lognormal_latency(50ms, 250ms);
    service.price_per_million = 1;
    batch_size = {1000};
    names_per_page = {1000};
    per_name = 1ms;
    per_partition = 1ms;
  } else if (kind == Preset::rest) {
    service.latency = lognormal_latency(20ms, 100ms);
    returns_metadata = true;
  }
}

void MetastoreSettings::declare(Options& options) {
  options.add("preset", preset, "Where the other keys' defaults come from.").then([this] {
    *this = MetastoreSettings(preset);
  });
  service.declare(options);
  options.add("batch_size", batch_size, "Partitions in one call.");
  options.add("names_per_page", names_per_page, "Partition names in one request.");
  options.add("names_extra", names_extra, "Added to a call for partition names.");
  options.add("per_name", per_name, "Added for each name.");
  options.add("partitions_extra", partitions_extra, "Added to a call for partitions.");
  options.add("per_partition", per_partition, "Added for each partition.");
  options.add("returns_metadata", returns_metadata,
              "Whether the call for an Iceberg table returns its `metadata.json` too, as a REST "
              "catalog's does.");
}

CallSize MetastoreSettings::call_for_names(std::int64_t names) const {
  return paged_call(names, names_per_page, names_extra, per_name);
}

CallSize MetastoreSettings::call_for_partitions(std::int64_t partitions) const {
  return paged_call(partitions, Quota(), partitions_extra, per_partition);
}

ObjectStoreSettings::ObjectStoreSettings(Preset kind) : preset(kind) {
  if (kind == Preset::s3) {
    service.latency = lognormal_latency(13100us, 41500us);
    service.price_per_million = 5;
    per_file = 285us;
    throughput = {80e6};
    head_price_per_million = 0.4;
  }
}

void ObjectStoreSettings::declare(Options& options) {
  options.add("preset", preset, "Where the other keys' defaults come from.").then([this] {
    *this = ObjectStoreSettings(preset);
  });
  service.declare(options);
  options.add("page_size", page_size, "Files in one LIST request.");
  options.add("per_file", per_file, "Added to a listing for each file.");
  options.add("throughput", throughput, "How fast one task reads.");
  options.add("head_price_per_million", head_price_per_million,
              "US dollars for a million GET or HEAD requests. A COPY costs what a LIST does.",
              Limits::between(0, 1e9));
}

CallSize ObjectStoreSettings::call_for_files(std::int64_t files) const {
  return paged_call(files, page_size, {}, per_file);
}

CallSize ObjectStoreSettings::call_for_object(Bytes size) const {
  return {.extra = from_seconds(static_cast<double>(size.count) / throughput.bytes_per_second)};
}

}  // namespace lakesim
