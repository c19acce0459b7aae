#pragma once

#include <dirent.h>
#include <sys/file.h>

#include <filesystem>

#include <warpmark/handles.hpp>

namespace warpmark::health {

/// Waits until no other process has a lock on this folder, and keeps them waiting while it lives.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder) {
    *folder_.put() = opendir(folder.c_str());
    if (folder_ != nullptr) flock(dirfd(folder_), LOCK_EX);
  }

 private:
  Owned<DIR*, closedir> folder_;
};

}  // namespace warpmark::health
