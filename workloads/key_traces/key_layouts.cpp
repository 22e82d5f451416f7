#include "workloads/key_traces/key_layouts.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

namespace lakesim {
namespace {

constexpr std::array kKeyLayouts{
    KeyLayout{.name = "keys_csv",
              .key = "key,obj_id,object_id,id",
              .time = "time,timestamp",
              .size = "size,obj_size,object_size,value_size",
              .op = "op,operation",
              .op_count = "op_count",
              .ttl = "ttl"},
    // Meta's key-value traces, as published with CacheLib. Some releases have no times.
    KeyLayout{.name = "meta_kv",
              .header = "key,op,op_count,size,key_size",
              .key = "key",
              .time = "op_time,time,timestamp",
              .size = "size",
              .op = "op",
              .op_count = "op_count",
              .ttl = "ttl",
              .key_size = "key_size"},
    KeyLayout{.name = "meta_cdn",
              .header = "cacheKey,objectSize",
              .key = "cacheKey",
              .time = "timestamp",
              .size = "objectSize",
              .ttl = "TTL",
              .fallback_size = "responseSize"},
    // Wikimedia's CDN traces of 2019, of text and of images.
    KeyLayout{.name = "wikimedia",
              .header = "relative_unix,response_size",
              .key = "hashed_host_path_query,hashed_path_query",
              .time = "relative_unix",
              .size = "response_size",
              .time_format = "seconds"},
    // What libCacheSim's tracePrint writes.
    KeyLayout{.name = "libcachesim",
              .header = "time,object,size",
              .key = "key,obj_id,object_id,id,object",
              .time = "time",
              .size = "size",
              .op = "op",
              .ttl = "ttl"},
    // Time, key, key size, value size, client, operation, TTL (Yang, Yue and Rashmi, OSDI 2020).
    KeyLayout{.name = "twitter",
              .delimiter = ',',
              .pattern = "ntnnnon",
              .key = "2",
              .time = "1",
              .size = "4",
              .op = "6",
              .ttl = "7",
              .key_size = "3",
              .time_format = "seconds",
              .keys_hold_delimiter = true},
    // MSR Cambridge: time, host, disk, Read or Write, offset, size, response time.
    KeyLayout{.name = "msr",
              .delimiter = ',',
              .pattern = "ntnonnn",
              .key = "5",
              .time = "1",
              .size = "6",
              .op = "4",
              .host = "2",
              .disk = "3",
              .time_format = "filetime"},
    // Time, operation, object, and for most operations its size and a range.
    KeyLayout{.name = "ibm_object_store",
              .delimiter = ' ',
              .pattern = "nrt*",
              .key = "3",
              .time = "1",
              .size = "4",
              .op = "2",
              .time_format = "ms"},
    // Wikipedia in 2007: a counter, the time, the URL, and whether a page was saved.
    KeyLayout{.name = "wikibench", .delimiter = ' ', .pattern = "nnut", .key = "3", .time = "2"},
    // First block, number of blocks, an unused field, a counter (Megiddo and Modha, FAST 2003).
    KeyLayout{.name = "arc",
              .delimiter = ' ',
              .pattern = "nnnn",
              .file_ending = "lis",
              .key = "1",
              .block_count = "2"},
    // Time, id, size and optional features. AdaptSize and LRB publish their traces like this.
    KeyLayout{.name = "webcachesim",
              .delimiter = ' ',
              .pattern = "nnn*",
              .file_ending = "tr",
              .key = "2",
              .time = "1",
              .size = "3"},
};

bool field_fits(const std::string& field, char letter) {
  switch (letter) {
    case 'n':
      return looks_like_number(field);
    case 'o':
      return key_operation_named(field).has_value();
    case 'r':
      return field.starts_with("REST.");
    case 'u':
      return field.find("://") != std::string::npos;
    default:
      return true;
  }
}

bool row_fits(const KeyLayout& layout, std::string_view line) {
  std::vector<std::string> fields = fields_of_line(line, layout.delimiter);
  std::string_view pattern = layout.pattern;
  if (pattern.ends_with('*')) {
    pattern.remove_suffix(1);
    fields.resize(std::min(fields.size(), pattern.size()));
  }
  return std::ranges::equal(fields, pattern, field_fits);
}

}  // namespace

std::span<const KeyLayout> key_layouts() { return kKeyLayouts; }

bool fits_pattern(const KeyLayout& layout, Lines lines) {
  const Lines rows = lines.subspan(count_heading_lines(lines, layout.delimiter));
  // A damaged row is reported with its line when it is read, so a majority is enough.
  return 2 * std::ranges::count_if(rows, [&](auto line) { return row_fits(layout, line); }) >
         std::ssize(rows);
}

std::optional<KeyOperation> key_operation_named(std::string_view word) {
  using enum KeyOperation;
  static constexpr std::pair<const char*, KeyOperation> kWords[] = {
      {"get", get},   {"set", set},      {"delete", erase}, {"read", get},      {"write", set},
      {"gets", get},  {"add", set},      {"cas", set},      {"get_lease", get}, {"set_lease", set},
      {"head", get},  {"put", set},      {"r", get},        {"w", set},         {"lookup", get},
      {"del", erase}, {"remove", erase}, {"replace", set},  {"append", set},    {"prepend", set},
      {"incr", set},  {"decr", set},     {"insert", set},   {"update", set},    {"copy", set}};
  if (word.starts_with("REST.") && word.ends_with(".OBJECT") && word.size() > 12) {
    word = word.substr(5, word.size() - 12);  // As object stores log it: REST.GET.OBJECT.
  }
  for (const auto& [name, operation] : kWords) {
    if (absl::EqualsIgnoreCase({word.data(), word.size()}, name)) {
      return operation;
    }
  }
  return std::nullopt;
}

}  // namespace lakesim
