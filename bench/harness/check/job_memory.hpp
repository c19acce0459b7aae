// The regions that lived before a job's first run, and what the runs have done to each.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "bench/harness/check/watch.hpp"

namespace warpmark {

class JobMemory {
 public:
  struct Watched {
    Region region;
    Fingerprint first{};              ///< Before any run.
    std::optional<Contents> start{};  ///< The same in full, unless there was no room for it.
    Fingerprint accepted{};           ///< As the last run that passed its check left it.
    Fingerprint now{};
    std::map<std::size_t, std::size_t> results{};  ///< What the check reads of it: from one offset up to another.
    bool is_changed = false;                       ///< By some run: an output, a counter or scratch space.
    bool varies = false;                           ///< Two right runs have left other bits in it.

    [[nodiscard]] bool is_new() const { return now != accepted; }
  };

  /// Takes stock. Without `keeps_start`, nothing can be put back or spoiled.
  JobMemory(Watch& watch, bool keeps_start);
  JobMemory(const JobMemory&) = delete;
  JobMemory& operator=(const JobMemory&) = delete;
  /// Has what outlives the row put back after it, or the next row would find the right answer already there.
  ~JobMemory();

  [[nodiscard]] const std::vector<Watched>& all() const { return all_; }

  /// Takes the fingerprints `now`. Unless `everywhere`, only of the regions that runs are known to change.
  void look(bool everywhere);
  /// What was last looked at was right.
  void accept(bool is_first);
  /// The check has read this.
  void note_result(const void* address, std::size_t bytes);
  /// After a check, which may itself have written to what the runs leave alone. Frees the copies of those regions.
  void settle_unchanged();

  /// Whether all that a run may change can be put back.
  [[nodiscard]] bool is_restorable() const;
  /// Undoes all runs so far. With `zeroed`, what was new starts as zeros and not as poison.
  void put_back(bool zeroed = false);

  /// Overwrites what the runs have written, in the regions that each of them leaves with the same bits. Such a region
  /// is either written anew by every run, or holds something that was computed only once. Any other may hold a
  /// state, such as an epoch, so there only the results are overwritten.
  void spoil(unsigned char byte);

  /// Calls `function` while all that the runs have written is `byte`. False, with no call, if that cannot be done.
  bool while_overwritten(unsigned char byte, const std::function<void()>& function);

 private:
  void forget_freed();

  Watch& watch_;
  std::vector<Watched> all_;
};

}  // namespace warpmark
