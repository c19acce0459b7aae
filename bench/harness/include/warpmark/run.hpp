#pragma once

namespace warpmark {

/// The whole of `bench`: reads the flags, runs the selected rows of every `Family`, and returns the exit code.
/// Call it once in a process.
int run(int argc, char** argv);

}  // namespace warpmark
