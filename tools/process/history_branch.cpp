#include "tools/process/history_branch.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <random>
#include <thread>
#include <utility>

#include "tools/model/text.hpp"
#include "tools/process/command.hpp"
#include "tools/process/git.hpp"

namespace warpmark::tools {
namespace {

/// Git with an index of its own, at the top of the checkout.
class SpareIndex {
 public:
  explicit SpareIndex(const std::optional<std::string>& commit) { run({"read-tree", commit.value_or("--empty")}); }

  std::string run(const std::vector<std::string>& arguments) {
    std::vector<std::string> words{"env", "GIT_INDEX_FILE=" + folder_.path() + "/index", "git", "-c",
                                   "core.sparseCheckout=false"};
    words.insert(words.end(), arguments.begin(), arguments.end());
    const Finished finished = run_command({words, top_});
    if (finished.exit_code != 0)
      throw InputError(fmt::format("git {} failed: {}", arguments[0], finished.last_words()));
    return std::string(trimmed(finished.out));
  }

 private:
  TemporaryFolder folder_;
  std::string top_ = git({"rev-parse", "--show-toplevel"});
};

}  // namespace

std::optional<std::string> HistoryBranch::fetch_tip() const {
  const std::string line = git({"ls-remote", "--heads", "--", remote, "refs/heads/" + branch});
  if (line.empty()) return std::nullopt;
  // No reference is written, so that jobs which share a clone do not get in each other's way.
  git({"fetch", "--quiet", "--no-write-fetch-head", "--no-tags", "--refmap=", "--", remote, "refs/heads/" + branch});
  return line.substr(0, line.find('\t'));
}

void HistoryBranch::copy_to(const std::string& folder) const {
  if (const auto tip = fetch_tip()) SpareIndex(tip).run({"checkout-index", "--all", "--prefix=" + folder + "/"});
}

// Each run is a file of its own, so after losing a race for the branch it is enough to put the same file on the new
// tip.
void HistoryBranch::push(const std::string& record, const std::string& message) const {
  constexpr int kMostAttempts = 100;
  constexpr int kMostRefusals = 4;  // While the tip stands still: that is no race.
  const std::string entry = fmt::format("100644,{},{}", git({"hash-object", "-w", "--", record}),
                                        std::filesystem::path(record).filename().string());
  std::random_device random;
  std::optional<std::string> last_tip;
  for (int attempt = 1, refusals = 0;; ++attempt) {
    const std::optional<std::string> tip = fetch_tip();
    refusals = tip == std::exchange(last_tip, tip) ? refusals + 1 : 0;
    SpareIndex index(tip);
    index.run({"update-index", "--add", "--cacheinfo", entry});
    std::vector<std::string> commit{"-c",          "user.name=Warpmark",      "-c", "user.email=warpmark@localhost",
                                    "commit-tree", index.run({"write-tree"}), "-m", message};
    if (tip) commit.insert(commit.end(), {"-p", *tip});
    try {
      git({"push", "--quiet", "--", remote, git(commit) + ":refs/heads/" + branch});
      return;
    } catch (const InputError&) {
      if (attempt == kMostAttempts || refusals == kMostRefusals) throw;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(100 + random() % 400));
  }
}

}  // namespace warpmark::tools
