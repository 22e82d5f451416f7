// The folder that a command's results go to.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/files.h"

namespace lakesim {

// Results are written to a draft, then published together. A manifest in the folder lists what
// lakesim wrote there. Only those files are ever replaced or removed, and one that has been edited
// since is moved aside instead.
class ResultFolder {
 public:
  // Throws InputError if `target` cannot be written, or if one of the `expected` names is taken by
  // a file that lakesim did not write, so that a long run need not come first.
  ResultFolder(std::filesystem::path target, const std::vector<std::string>& expected);

  // Where to write. Made on first use.
  const std::filesystem::path& draft();
  const std::filesystem::path& target() const { return target_; }

  // Moves the draft's files into the target, and removes what is left of earlier results. Only
  // renames are involved, and Ctrl-C waits until they are done. Throws InputError, with nothing
  // changed, if that would overwrite a file that lakesim did not write.
  // Returns a sentence for each edited file.
  std::vector<std::string> publish();

 private:
  // Names and their checksums. An empty checksum is not known.
  using Manifest = std::map<std::string, std::string>;

  Manifest earlier_results() const;
  void require_free(const std::string& name, const Manifest& ours) const;
  std::vector<std::string> move_edited_aside(const Manifest& ours) const;

  std::filesystem::path target_;
  std::optional<TemporaryFolder> draft_;
};

// Whether lakesim has published results in `folder`.
bool is_result_folder(const std::filesystem::path& folder);

}  // namespace lakesim
