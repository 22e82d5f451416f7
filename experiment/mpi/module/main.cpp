// The module lakesim-mpi.so: the only code that calls MPI. An MPI error ends every rank.
#include <mpi.h>

#include "experiment/mpi/link.h"

namespace lakesim {
namespace {

class MpiLink final : public RankLink {
 public:
  MpiLink() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks_);
  }
  MpiLink(const MpiLink&) = delete;
  MpiLink& operator=(const MpiLink&) = delete;
  ~MpiLink() override { MPI_Finalize(); }

  int rank() const override { return rank_; }
  int ranks() const override { return ranks_; }

  void send(const RankMessage& message) override {
    MPI_Send(message.bytes.data(), static_cast<int>(message.bytes.size()), MPI_BYTE, message.rank,
             static_cast<int>(message.kind), MPI_COMM_WORLD);
  }

  std::optional<RankMessage> receive() override {
    int waiting = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &waiting, &status);
    if (waiting == 0) {
      return std::nullopt;
    }
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    RankMessage message{status.MPI_SOURCE, static_cast<RankMessage::Kind>(status.MPI_TAG),
                        std::string(size, '\0')};
    MPI_Recv(message.bytes.data(), size, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG,
             MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return message;
  }

 private:
  int rank_ = 0;
  int ranks_ = 1;
};

}  // namespace
}  // namespace lakesim

extern "C" lakesim::RankLink* lakesim_open_mpi() { return new lakesim::MpiLink; }
