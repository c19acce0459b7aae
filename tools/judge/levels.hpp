// What a history says that a row should measure, and how far it strays by chance. docs/history.md gives the reasons.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace warpmark::tools {

inline constexpr std::size_t kCommitsInLevel = 5;

/// A row at one commit.
struct Step {
  double log = 0;  ///< Of its figure, with the sign that makes higher worse.
  std::string commit;
  bool open = false;  ///< It was slower or in doubt, and sets no level.
};

/// A row's figure as it was some commits ago.
struct Earlier {
  double log = 0;
  std::size_t runs_ago = 0;
  std::string commit;
};

struct Level {
  double log = 0;
  int commits = 0;    ///< That it stands on.
  double margin = 0;  ///< How far from it a run may lie by chance.
  Earlier origin;     ///< Just after its last sudden change.
  Earlier anchor;     ///< Since then, where it stood when it had last crept too far.
  /// How far a row may creep from its anchor. Its last two commits must be on the way there.
  double creep_limit = 0;
  double log_of_last_two = 0;
};

/// `course` is oldest first, and not empty. `threshold` is a fraction.
Level level_of(const std::vector<Step>& course, double threshold);

}  // namespace warpmark::tools
