#include "tools/read/ptxas_log.hpp"

#include <cxxabi.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <memory>

#include "tools/model/run.hpp"
#include "tools/read/text_file.hpp"

namespace warpmark::tools {
namespace {

std::string demangled(std::string_view symbol) {
  // With relocatable code, a kernel that is private to its file has a prefix that changes from build to build.
  if (symbol.starts_with("__nv_static_") && symbol.find("_Z") != std::string_view::npos)
    symbol.remove_prefix(symbol.find("_Z"));
  std::string name(symbol);
  if (!symbol.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr),
                                                    std::free);
  std::string readable = text ? text.get() : name;
  for (const std::string_view noise : {"(anonymous namespace)::", "void "}) {
    for (std::size_t at = readable.find(noise); at != std::string::npos && (at == 0 || noise[0] == '(');
         at = readable.find(noise, at)) {
      readable.erase(at, noise.size());
    }
  }
  return readable;
}

/// The text after `marker`, up to the next quote; or nothing.
std::string_view after(std::string_view line, std::string_view marker) {
  const std::size_t at = line.find(marker);
  if (at == std::string_view::npos) return {};
  line.remove_prefix(at + marker.size());
  return trimmed(line.substr(0, line.find('\'')));
}

/// Raises `figure` to the number that stands before `unit`, as in `12 bytes spill stores`.
void take(std::string_view line, std::string_view unit, int& figure) {
  const std::size_t end = line.find(unit);
  if (end == std::string_view::npos || end == 0) return;
  const std::size_t first = line.find_last_not_of("0123456789", end - 1) + 1;
  constexpr int kLargest = 1 << 30;
  int value = 0;
  if (std::from_chars(line.data() + first, line.data() + end, value).ec != std::errc{} || value > kLargest) {
    throw InputError(fmt::format("no usable number before '{}'", trimmed(unit)));
  }
  figure = std::max(figure, value);
}

class Parser {
 public:
  void read(std::string_view line) {
    if (const auto kernel = after(line, "Compiling entry function '"); !kernel.empty()) {
      if (kernel_ != nullptr)
        throw InputError("two compilers' output is mixed here; build with Ninja, or with make --output-sync");
      architecture_ = after(line, "' for '");
      kernel_ = &kernels_[{demangled(kernel), architecture_}];
      for (const auto& [name, resources] : early_) kernels_.emplace(std::pair(name, architecture_), resources);
      function_ = nullptr;
      early_.clear();
    } else if (const auto function = after(line, "Function properties for "); !function.empty()) {
      // A function that comes before its file's first kernel has the architecture of that kernel.
      function_ =
          architecture_.empty() ? &early_[demangled(function)] : &kernels_[{demangled(function), architecture_}];
    } else if (function_ != nullptr && line.find(" bytes stack frame") != std::string_view::npos) {
      take(line, " bytes stack frame", function_->stack_bytes);
      take(line, " bytes spill stores", function_->spill_stores);
      take(line, " bytes spill loads", function_->spill_loads);
    } else if (kernel_ != nullptr && line.find(": Used ") != std::string_view::npos) {
      take(line, " registers", kernel_->registers);
      take(line, " bytes smem", kernel_->shared_bytes);
      if (kernel_->registers > 255) throw InputError("no kernel has more than 255 registers");
      kernel_ = nullptr;
    } else if (line.find(" bytes gmem") != std::string_view::npos && kernel_ == nullptr) {
      architecture_.clear();  // ptxas starts each file with this line.
    }
  }

  [[nodiscard]] bool inside_kernel() const { return kernel_ != nullptr; }
  [[nodiscard]] const Kernels& kernels() const { return kernels_; }

 private:
  Kernels kernels_;
  std::map<std::string, Resources> early_;
  std::string architecture_;
  Resources* kernel_ = nullptr;
  Resources* function_ = nullptr;
};

}  // namespace

Kernels parse_ptxas_log(std::string_view text, const std::string& source) {
  Parser parser;
  for (std::size_t number = 1; !text.empty(); ++number) {
    try {
      parser.read(take_line(text));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}:{}: {}", source, number, error.what()));
    }
  }
  if (parser.inside_kernel()) throw InputError(source + ": the log ends inside a kernel; was the build interrupted?");
  if (parser.kernels().empty())
    throw InputError(source + ": no kernel is in this log; build from clean with nvcc -Xptxas -v, and save stderr too");
  return parser.kernels();
}

}  // namespace warpmark::tools
