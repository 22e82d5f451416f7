#include "io/rows_ahead.h"

#include <exception>
#include <optional>
#include <utility>

#include "base/read_ahead.h"
#include "io/csv.h"

namespace lakesim {
namespace {

// Copies of some consecutive rows.
struct RowBatch {
  struct Row {
    long line;
    std::exception_ptr error;  // A row that has one has no cells.
  };

  std::vector<Row> rows;
  std::int64_t headings = 0;  // Up to the end of the batch.

  // Row by row, with an item for each column.
  std::vector<std::string_view> cells;
  std::vector<std::uint8_t> present;

  std::string text;  // Of all the cells, one after another.
};

// The second thread's part. It shares no cache line with the first thread's.
class alignas(64) RowCopier {
 public:
  explicit RowCopier(std::unique_ptr<Rows> source) : source_(std::move(source)) {}

  const Rows& source() const { return *source_; }

  bool fill(RowBatch& batch) {
    if (has_ended_) {
      return false;
    }
    batch.rows.clear();
    batch.text.clear();
    batch.present.resize(kRowsInBatch * source_->columns());
    sizes_.resize(batch.present.size());
    copied_ = 0;
    while (!has_ended_ && batch.rows.size() < kRowsInBatch && batch.text.size() < kBytesInBatch) {
      add_row(batch);
    }
    batch.headings = source_->headings();

    // The text has stopped growing, so the cells can now be pointed into it.
    batch.cells.resize(copied_);
    const char* text = batch.text.data();
    for (std::size_t i = 0; i < batch.cells.size(); text += sizes_[i++]) {
      batch.cells[i] = {text, sizes_[i]};
    }
    return true;
  }

 private:
  // A batch must be worth the wait for the other thread to wake.
  static constexpr std::size_t kRowsInBatch = 2048;
  static constexpr std::size_t kBytesInBatch = std::size_t{256} << 10;

  void add_row(RowBatch& batch) {
    std::exception_ptr error;
    try {
      has_ended_ = !source_->next();
      if (has_ended_) {
        return;
      }
      copy_cells(*source_, batch);
    } catch (const MalformedRecord&) {
      error = std::current_exception();
    } catch (...) {
      error = std::current_exception();
      has_ended_ = true;
    }
    batch.rows.push_back({source_->location().line, std::move(error)});
  }

  void copy_cells(const Rows& row, RowBatch& batch) {
    const std::span sizes = std::span(sizes_).subspan(copied_, row.columns());
    const std::span present = std::span(batch.present).subspan(copied_, row.columns());
    for (std::size_t column = 0; column < sizes.size(); ++column) {
      const std::string_view cell = row[column];
      sizes[column] = cell.size();
      present[column] = row.has(column);
      if (!cell.empty()) {
        batch.text += cell;
      }
    }
    copied_ += sizes.size();
  }

  std::unique_ptr<Rows> source_;
  bool has_ended_ = false;
  std::vector<std::size_t> sizes_;  // Of the cells of the batch at hand,
  std::size_t copied_ = 0;          // of which there are this many so far.
};

class RowsAhead final : public Rows {
 public:
  explicit RowsAhead(std::unique_ptr<Rows> source)
      : Rows(source->columns(), source->delimiter()),
        location_(source->location()),
        copier_(std::move(source)) {
    const Rows& opened = copier_.source();
    for (std::size_t column = 0; column < columns(); ++column) {
      present_[column] = opened.has(column);
    }
    headings_ = opened.headings();
    batches_.emplace([this](RowBatch& batch) { return copier_.fill(batch); }, true);
  }

  bool next() override {
    while (rows_left_.empty()) {
      use_own_arrays();  // The batch goes back to the other thread.
      batch_ = batches_->next();
      if (batch_ == nullptr) {
        return false;
      }
      rows_left_ = batch_->rows;
      first_cell_ = 0;
      headings_ = batch_->headings;
    }
    const RowBatch::Row& row = rows_left_.front();
    rows_left_ = rows_left_.subspan(1);
    location_.line = row.line;
    if (row.error) {
      std::rethrow_exception(row.error);
    }
    cells_ = std::span(batch_->cells).subspan(first_cell_, columns());
    present_ = std::span(batch_->present).subspan(first_cell_, columns());
    first_cell_ += columns();
    return true;
  }

  const SourceLocation& location() const override { return location_; }

 private:
  SourceLocation location_;
  RowBatch* batch_ = nullptr;
  std::span<const RowBatch::Row> rows_left_;
  std::size_t first_cell_ = 0;  // Of the next row.
  RowCopier copier_;
  std::optional<ReadAhead<RowBatch>> batches_;  // Its thread starts once all else is ready.
};

}  // namespace

std::unique_ptr<Rows> parse_ahead(std::unique_ptr<Rows> rows) {
  return std::make_unique<RowsAhead>(std::move(rows));
}

}  // namespace lakesim
