// Writes the lines of an S3 server access log. The benchmarks use it too.
#pragma once

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "io/timestamp.h"

namespace lakesim {

struct AccessRequest {
  std::int64_t second = 0;  // From 2024-03-01.
  std::string operation;    // As `PUT.OBJECT`. For `GET.BUCKET`, `key` is the prefix.
  std::string key;
  std::int64_t size = -1;
  std::string requester = "user/etl";
  std::string query;  // Added to the end of the URI.
  std::string bucket = "lake";
  int status = 200;
  int milliseconds = 20;
};

class AccessLogText {
 public:
  AccessLogText& add(const AccessRequest& request) {
    const bool is_listing = request.operation == "GET.BUCKET";
    const std::string path =
        absl::StrReplaceAll(request.key, {{"%", "%25"}, {"=", "%3D"}, {" ", "%20"}, {"+", "%2B"}});
    const std::string uri =
        is_listing ? "?list-type=2&prefix=" + absl::StrReplaceAll(path, {{"/", "%2F"}}) : path;
    text += fmt::format(
        "79a59df900b949e55d96a1e698fbacedfd6e09d98eacf8f8d5218e7cd47ef2be {} [{}] 192.0.2.7 "
        "arn:aws:sts::111122223333:{} R{} REST.{} {} \"{} /{}{} HTTP/1.1\" {} - 912 {} {} 9 \"-\" "
        "\"Hadoop 3.4.1, aws-sdk-java/2.24.6 Linux/6.1\" - aG9zdA== SigV4 TLS_AES_128_GCM_SHA256 "
        "AuthHeader lake.s3.amazonaws.com TLSv1.3 - -\n",
        request.bucket,
        format_timestamp(std::chrono::days(19783) + std::chrono::seconds(request.second),
                         "%d/%b/%Y:%H:%M:%S +0000"),
        request.requester, ++requests, request.operation,
        is_listing ? "-" : absl::StrReplaceAll(path, {{"%", "%25"}}),
        request.operation.substr(0, request.operation.find('.')), uri, request.query,
        request.status, request.size < 0 ? "-" : std::to_string(request.size),
        request.milliseconds);
    return *this;
  }

  std::string text;
  int requests = 0;
};

inline std::string access_log(const std::vector<AccessRequest>& requests, int first_request = 0) {
  AccessLogText log{.requests = first_request};
  for (const AccessRequest& request : requests) {
    log.add(request);
  }
  return log.text;
}

}  // namespace lakesim
