// A log that has been opened for reading. It is apart from log_file.h so that the simulator, which
// uses a log's options, does not depend on io/.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/input.h"
#include "io/rows.h"
#include "io/timestamp.h"
#include "workloads/log_file.h"

namespace lakesim {

// A log is one file, or the files of a folder or glob. Only one of them is open at a time.
struct OpenLog {
  // Opens its first file. Throws InputError, as do the other functions that open one.
  explicit OpenLog(LogFile log);

  // A parser for its times. Throws InputError on an unknown time zone.
  TimeParser time_parser(DecimalMark mark = DecimalMark::unknown,
                         const std::string& usual_format = {}) const;

  // What messages call the whole log.
  std::string name() const;

  const std::string& current_file() const { return files[position]; }

  // Whether the opening of the current file has the required columns. Consumes nothing.
  bool has_columns(std::span<const WantedColumn> wanted);

  // The rows of the current file. See io/rows.h. While they are read, `input` must be left alone.
  std::unique_ptr<Rows> rows(std::span<const WantedColumn> wanted,
                             TabStyle tabs = TabStyle::quoted);

  // Moves `input` to the start of another file. Readers call LogSink::next_file instead.
  void open_file(std::size_t new_position);

  // Frees the descriptor and buffer of a log that waits for its turn, unless it is a pipe.
  // `reopen` undoes that.
  void close();
  void reopen();

  // How much of the whole log has been read, from 0 to 1.
  double progress() const;

  LogFile settings;
  std::vector<std::string> files;  // At least one.
  std::size_t position = 0;        // Of the file that `input` reads.
  Input input;
  bool has_spare_thread = false;  // For parsing its rows.

 private:
  std::optional<OpeningColumns> opening_columns_;
  bool is_closed_ = false;
};

}  // namespace lakesim
