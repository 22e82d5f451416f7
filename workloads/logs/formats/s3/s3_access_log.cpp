// S3's server access log: a line for each request, with spaces between its fields and `-` for a
// field that is absent. S3 adds new fields at the end, so only the first 18 are looked at.
#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <optional>
#include <string>
#include <utility>

#include "base/text.h"
#include "io/url_text.h"
#include "workloads/logs/log_format.h"
#include "workloads/logs/log_sink.h"

namespace lakesim {
namespace {

// The fields that matter, as the line has them. One that is absent is empty.
struct AccessLine {
  std::string_view bucket;
  std::string_view time;
  std::string_view address;
  std::string_view requester;
  std::string_view request_id;
  std::string_view operation;
  std::string_view key;
  std::string_view path;   // Of the request.
  std::string_view query;  // What follows its question mark.
  std::string_view status;
  std::string_view error_code;
  std::string_view object_size;
  std::string_view total_time;
  std::string_view rest;  // The referrer, the user agent, the version id and more.
};

// Removes the first field from `rest`.
std::string_view take_access_field(std::string_view& rest) {
  const std::string_view field = rest.substr(0, rest.find(' '));
  rest.remove_prefix(field.size());
  while (rest.starts_with(' ')) {
    rest.remove_prefix(1);
  }
  return field == "-" || field == "\"-\"" ? std::string_view() : field;
}

// Removes the request, as in `"GET /a?b HTTP/1.1"`. S3 does not escape the quotes and spaces that a
// client sends, so the request ends at the first quote that a status follows.
std::string_view take_http_request(std::string_view& rest) {
  if (!rest.starts_with('"')) {
    return take_access_field(rest);
  }
  for (auto end = rest.find('"', 1); end != std::string_view::npos; end = rest.find('"', end + 1)) {
    std::string_view after = rest.substr(end + 1);
    if (after.starts_with(' ') && take_access_field(after).empty() &&
        (after.starts_with("- ") ||
         (after.size() > 3 && after[3] == ' ' && absl::ascii_isdigit(after[0])))) {
      return std::exchange(rest, after).substr(1, end - 1);
    }
  }
  rest = {};
  return {};
}

// Nothing if the line lacks a bracketed time or ends early.
std::optional<AccessLine> split_access_line(std::string_view text) {
  const std::size_t open = text.find('[');
  const std::size_t close = text.find(']', open);
  if (close == std::string_view::npos) {
    return std::nullopt;
  }
  AccessLine line;
  const std::string_view names = without_blanks(text.substr(0, open));
  line.bucket = names.substr(names.rfind(' ') + 1);
  line.time = text.substr(open + 1, close - open - 1);
  std::string_view rest = without_blanks(text.substr(close + 1));
  for (std::string_view* field :
       {&line.address, &line.requester, &line.request_id, &line.operation, &line.key}) {
    *field = take_access_field(rest);
  }
  std::string_view request = take_http_request(rest);
  take_access_field(request);  // The method.
  const std::string_view uri = take_access_field(request);
  line.path = uri.substr(0, uri.find('?'));
  line.query = uri.substr(std::min(line.path.size() + 1, uri.size()));
  line.status = take_access_field(rest);
  line.error_code = take_access_field(rest);
  take_access_field(rest);  // The bytes sent.
  line.object_size = take_access_field(rest);
  line.total_time = take_access_field(rest);
  take_access_field(rest);  // The turn-around time.
  line.rest = rest;
  return rest.empty() ? std::nullopt : std::optional(line);
}

// The deletes of a batch, and what lifecycle rules do, have no HTTP request of their own.
bool is_internal_operation(std::string_view operation) {
  return operation.starts_with("BATCH.") || operation.starts_with("S3.");
}

bool is_s3_operation(std::string_view operation) {
  return operation.starts_with("REST.") || operation.starts_with("WEBSITE.") ||
         operation.starts_with("SOAP.") || is_internal_operation(operation);
}

std::optional<ObjectOperation> meaning_of_operation(std::string_view operation) {
  using enum ObjectOperation;
  static constexpr std::array<std::pair<std::string_view, ObjectOperation>, 15> kMeanings{{
      {"REST.GET.OBJECT", get},
      {"REST.HEAD.OBJECT", head},
      {"REST.GET.BUCKET", list},
      {"REST.PUT.OBJECT", put},
      {"REST.POST.UPLOAD", put},  // Completes a multipart upload. REST.POST.UPLOADS starts one.
      {"REST.COPY.OBJECT", put},
      {"REST.POST.OBJECT", put},
      {"S3.PUT.OBJECT", put},
      {"REST.DELETE.OBJECT", remove},
      {"BATCH.DELETE.OBJECT", remove},
      {"S3.EXPIRE.OBJECT", remove},
      {"S3.CREATE.DELETEMARKER", remove},
      // These show that the source was there. S3 does the reading, so it cannot be short.
      {"REST.COPY.OBJECT_GET", head},
      {"REST.COPY.PART_GET", head},
      {"WEBSITE.GET.OBJECT", head},
  }};
  const auto found =
      std::ranges::find(kMeanings, operation, &decltype(kMeanings)::value_type::first);
  return found == kMeanings.end() ? std::nullopt : std::optional(found->second);
}

// A request for one version neither sees nor changes the key's current object.
bool names_a_version(const AccessLine& line) {
  if (line.operation != "BATCH.DELETE.OBJECT" && line.operation != "S3.EXPIRE.OBJECT") {
    return !url_parameter(line.query, "versionId").empty();
  }
  std::string_view rest = line.rest;
  const bool has_no_headers = take_access_field(rest).empty() && take_access_field(rest).empty();
  const std::string_view version = take_access_field(rest);
  return has_no_headers && !version.empty() && version != "null";
}

class AccessLogReader {
 public:
  AccessLogReader(Input& input, LogSink& sink) : input_(&input), sink_(&sink) {}

  bool next() {
    while (const auto line = input_->next_line()) {
      text_ = without_blanks(without_byte_order_mark(*line));
      if (!text_.empty()) {
        return true;
      }
    }
    return false;
  }
  const SourceLocation& location() const { return input_->location(); }

  RowFate take() {
    const auto line = split_access_line(text_);
    if (!line || !is_s3_operation(line->operation)) {
      throw InputError(quote(text_) + " is not a whole line of an S3 server access log");
    }
    const auto operation = meaning_of_operation(line->operation);
    if (!operation || (line->key.empty() && operation != ObjectOperation::list)) {
      return "neither reads, lists nor changes an object";
    }
    // A copy or a multipart upload can fail after S3 has sent the status 200.
    if (!line->error_code.empty() || !(line->status.empty() || line->status.starts_with('2'))) {
      return "request that did not succeed";
    }
    if (names_a_version(*line)) {
      return "request for one version";
    }
    ObjectClaim claim{.time = parse_time(line->time),
                      .operation = *operation,
                      .bucket = line->bucket,
                      .requester = line->requester.empty() ? line->address : line->requester,
                      .id = line->request_id};
    return operation == ObjectOperation::list ? take_listing(line->query, claim)
                                              : take_object_request(*line, claim);
  }

 private:
  RowFate take_listing(std::string_view query, ObjectClaim& claim) {
    if (tests_for_folder(url_parameter(query, "max-keys"))) {
      return "test for a folder";
    }
    if (!url_parameter(query, "continuation-token").empty() ||
        !url_parameter(query, "marker").empty()) {
      claim.operation = ObjectOperation::list_more;
    }
    key_ = url_parameter(query, "prefix");
    url_decode(key_, UrlPart::query);
    claim.key = key_;
    claim.lists_subfolders = url_parameter(query, "delimiter").empty();
    return sink_->object(claim);
  }

  RowFate take_object_request(const AccessLine& line, ObjectClaim& claim) {
    if (!line.object_size.empty()) {
      claim.size = Bytes{whole_number(line.object_size, "object size", kLargest.count)};
    }
    // The log has a request's arrival, and an upload becomes visible at its end. The sum is kept to
    // whole seconds like the other times, so that a read in that second is not put before it.
    if (claim.operation == ObjectOperation::put && !line.total_time.empty()) {
      constexpr std::int64_t kMostMilliseconds = 1'000'000'000;
      claim.time += std::chrono::floor<std::chrono::seconds>(std::chrono::milliseconds(
          whole_number(line.total_time, "total time", kMostMilliseconds)));
    }
    // S3 encodes the key as the request spelled it, which is already encoded: `dt=1` becomes
    // `dt%253D1`. Where the field only repeats the request's path, it was encoded once.
    key_ = line.key;
    url_decode(key_, UrlPart::query);
    if (!is_internal_operation(line.operation) && !line.path.ends_with(line.key)) {
      url_decode(key_, UrlPart::path);
    }
    claim.key = key_;
    return sink_->object(claim);
  }

  static std::int64_t whole_number(std::string_view text, std::string_view name,
                                   std::int64_t most) {
    std::int64_t number = -1;
    const char* stop = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
    if (stop != text.data() + text.size() || number < 0 || number > most) {
      throw InputError(fmt::format("the {} {} is not a whole number from 0 to {}", name,
                                   quote(text), with_commas(most)));
    }
    return number;
  }

  // `25/Mar/2024:14:00:06 +0000` is respelled as an ISO time, which TimeParser reads far faster.
  Timestamp parse_time(std::string_view text) {
    constexpr std::string_view kMonths = "JanFebMarAprMayJunJulAugSepOctNovDec";
    const bool is_usual = text.size() == 26 && text[2] == '/' && text[6] == '/' && text[11] == ':';
    const std::size_t month = is_usual ? kMonths.find(text.substr(3, 3)) : std::string_view::npos;
    if (month == std::string_view::npos || month % 3 != 0) {
      return times_.parse(text);
    }
    std::array<char, 25> iso{"YYYY-MM-DDThh:mm:ss+zzzz"};
    text.copy(iso.data(), 4, 7);
    iso[5] = static_cast<char>('0' + (month / 3 + 1) / 10);
    iso[6] = static_cast<char>('0' + (month / 3 + 1) % 10);
    text.copy(&iso[8], 2, 0);
    text.copy(&iso[11], 8, 12);
    text.copy(&iso[19], 5, 21);
    try {
      return times_.parse({iso.data(), iso.size() - 1});
    } catch (const InputError&) {
      return times_.parse(text);  // The message then quotes the time as the log has it.
    }
  }

  Input* input_;
  LogSink* sink_;
  TimeParser times_;
  std::string_view text_;
  std::string key_;
};

// The first line may be cut short or be a title, which is then an error with its line.
bool is_s3_access_log(OpenLog& log) {
  std::string_view opening = without_blanks(log.input.peek(8192).substr(0, 8192));
  for (int lines = 0; lines < 5 && !opening.empty() && !opening.starts_with('{'); ++lines) {
    const std::string_view text = first_line_of(opening);
    if (const auto line = split_access_line(text); line && is_s3_operation(line->operation)) {
      return true;
    }
    opening.remove_prefix(text.size());
  }
  return false;
}

void read_s3_access_log(OpenLog& log, LogSink& sink) {
  AccessLogReader reader(log.input, sink);
  sink.each_row(reader, [&] { return reader.take(); });
  sink.caveat(
      "S3 delivers its access log late and may lose lines. A key's first put counts as a new file "
      "unless an earlier request shows the key, and changes that only the metastore sees are "
      "missing.");
}

}  // namespace

LogFormat s3_access_log_format() {
  return {.name = "s3_access",
          .help = "S3's server access log: writes, and the listings that caches missed",
          .recognises = is_s3_access_log,
          .read = read_s3_access_log};
}

}  // namespace lakesim
