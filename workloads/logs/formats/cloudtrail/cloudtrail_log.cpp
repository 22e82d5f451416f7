// CloudTrail's records of the calls to Glue and to S3: a trail's own files, or the output of
// `aws cloudtrail lookup-events`.
#include <chrono>
#include <optional>

#include "io/json_input.h"
#include "workloads/logs/formats/cloudtrail/glue_calls.h"
#include "workloads/logs/log_format.h"

namespace lakesim {
namespace {

std::optional<ObjectOperation> object_operation_in_trail(std::string_view name) {
  switch (sql_word(name)) {
    case "GetObject"_sql:
      return ObjectOperation::get;
    case "HeadObject"_sql:
      return ObjectOperation::head;
    case "ListObjects"_sql:
    case "ListObjectsV2"_sql:
      return ObjectOperation::list;
    case "PutObject"_sql:
    case "PostObject"_sql:
    case "CopyObject"_sql:
    case "CompleteMultipartUpload"_sql:
      return ObjectOperation::put;
    case "DeleteObject"_sql:
      return ObjectOperation::remove;
    default:
      return std::nullopt;
  }
}

std::string_view user_in_trail(JsonValue identity) {
  for (const JsonValue name : {identity["sessionContext"]["sessionIssuer"]["userName"],
                               identity["userName"], identity["invokedBy"]}) {
    if (name) {
      return name.text();
    }
  }
  return {};
}

class CloudTrailReader {
 public:
  explicit CloudTrailReader(LogSink& sink) : sink_(&sink), glue_(sink) {}

  RowFate take(std::string_view text) {
    JsonValue event = json_.parse(text);
    if (const JsonValue inner = event["CloudTrailEvent"]) {  // From lookup-events.
      event = inner_.parse(inner.text());
    } else if (event["detail"].is_object()) {  // From EventBridge.
      event = event["detail"];
    } else if (event["digestStartTime"]) {
      return "digest of other files";
    }
    const std::string_view source = event["eventSource"].text();
    if (!event["eventTime"] || (source.empty() && !event["insightDetails"])) {
      throw InputError("has no eventTime or no eventSource, so it is no record of CloudTrail's");
    }
    const bool is_glue = source == "glue.amazonaws.com";
    if (!is_glue && source != "s3.amazonaws.com") {
      return "call to another service";
    }
    if (const std::string_view error = event["errorCode"].text(); !error.empty()) {
      return error == "ThrottlingException" || error == "SlowDown" ? "call that was throttled"
                                                                   : "call that failed";
    }
    const JsonValue identity = event["userIdentity"];
    const TrailRecord record{.time = sink_->time(event["eventTime"].text()),
                             .name = event["eventName"].text(),
                             .id = event["eventID"].text(),
                             .arn = identity["arn"].text(),
                             .address = event["sourceIPAddress"].text(),
                             .user = user_in_trail(identity),
                             .request = event["requestParameters"],
                             .response = event["responseElements"],
                             .extra = event["additionalEventData"]};
    return is_glue ? glue_.take(record) : take_s3_call(record);
  }

  void finish(Duration window) { glue_.finish(window); }

 private:
  RowFate take_s3_call(const TrailRecord& record) {
    const JsonValue request = record.request;
    if (record.name == "DeleteObjects") {
      sink_->caveat(
          "CloudTrail's record of a DeleteObjects call does not name its keys. Unless the trail "
          "also has a DeleteObject for each, files that were replaced count as appended. A server "
          "access log or a list of versions has those deletes.");
      return "delete that names no key";
    }
    const auto operation = object_operation_in_trail(record.name);
    const bool is_listing = operation == ObjectOperation::list;
    if (!operation || (!is_listing && !request["key"])) {
      return "neither reads, lists nor changes an object";
    }
    if (request["versionId"]) {
      return "request for one version";
    }
    ObjectClaim claim{.time = record.time,
                      .operation = *operation,
                      .bucket = request["bucketName"].text(),
                      .key = request[is_listing ? "prefix" : "key"].text(),
                      .requester = record.arn.empty() ? record.address : record.arn,
                      .id = record.id};
    if (is_listing) {
      if (tests_for_folder(request["max-keys"].text())) {
        return "test for a folder";
      }
      if (!request["continuation-token"].text().empty() || !request["marker"].text().empty()) {
        claim.operation = ObjectOperation::list_more;
      }
      claim.lists_subfolders = request["delimiter"].text().empty();
    }
    // Other calls transfer only a part of the object, or none of it.
    const auto bytes = record.extra["bytesTransferredIn"].integer();
    if (record.name == "PutObject" && bytes >= 0 && bytes <= kLargest.count) {
      claim.size = Bytes{*bytes};
    }
    return sink_->object(claim);
  }

  LogSink* sink_;
  JsonTree json_;
  JsonTree inner_;
  GlueCalls glue_;
};

bool is_cloudtrail_log(OpenLog& log) {
  return json_opening_has(log.input, {"\"eventSource\"", "\"eventTime\""}) ||
         json_opening_has(log.input, {"\"CloudTrailEvent\""});
}

// A trail has thousands of small files, and the calls of one query may lie in several of them.
void read_cloudtrail_log(OpenLog& log, LogSink& sink) {
  CloudTrailReader reader(sink);
  do {
    JsonRecords records(log.input, {"Records", "Events"});
    sink.each_row(records, [&] { return reader.take(records.text()); });
  } while (sink.next_file());
  reader.finish(log.settings.query_window.value_or(std::chrono::seconds(1)));
}

}  // namespace

LogFormat cloudtrail_log_format() {
  return {.name = "cloudtrail",
          .help = "CloudTrail's records of calls to Glue and S3: writes, and what caches missed",
          .recognises = is_cloudtrail_log,
          .read = read_cloudtrail_log};
}

}  // namespace lakesim
