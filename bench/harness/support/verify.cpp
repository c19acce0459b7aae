#include <algorithm>
#include <exception>
#include <vector>

#include <warpmark/verify.hpp>

namespace warpmark::detail {
namespace {

Verdict nothing_to_check() { return Verdict::wrong("the output is empty, so nothing was checked"); }

}  // namespace

void Mismatches::add(const Mismatches& more) {
#pragma omp critical(warpmark_mismatches)
  {
    expects_more_than_zeros = expects_more_than_zeros || more.expects_more_than_zeros;
    rejects_zeros = rejects_zeros || more.rejects_zeros;
    if (more.count > 0 && (count == 0 || more.first < first)) {
      first = more.first;
      first_text = more.first_text;
    }
    count += more.count;
    worst_error = std::max(worst_error, more.worst_error);
  }
}

Verdict Mismatches::verdict(std::size_t elements, Tolerance tolerance) const {
  if (count == 0 && expects_more_than_zeros && !rejects_zeros) {
    return Verdict::wrong(
        concat("this check cannot fail: with a tolerance of ", tolerance.absolute, " absolute and ", tolerance.relative,
               " relative, an output of zeros would pass. Narrow it, or scale it by the reference with `of_norm`"));
  }
  if (count == 0) return Verdict::right();
  return Verdict::wrong(concat(first_text, "; wrong elements: ", count, " of ", elements,
                               "; worst error: ", worst_error > 0 ? concat(worst_error) : "not a number",
                               "; tolerance: ", tolerance.absolute, " absolute, ", tolerance.relative, " relative"));
}

Verdict check_in_parallel(std::size_t count, const RangeCheck& check) {
  if (count == 0) return nothing_to_check();
  constexpr std::size_t kPieces = 256;  // Enough to even out references whose cost varies with the index.
  const std::size_t piece_size = ceil_div(count, kPieces);
  std::vector<Verdict> verdicts(ceil_div(count, piece_size), Verdict::right());
#pragma omp parallel for schedule(dynamic)
  for (std::size_t piece = 0; piece < verdicts.size(); ++piece) {
    try {
      verdicts[piece] = check(piece * piece_size, std::min(count, (piece + 1) * piece_size));
    } catch (const std::exception& error) {  // One that left the parallel region would end the process.
      verdicts[piece] = Verdict::wrong(concat("the reference failed: ", error.what()));
    }
  }
  const auto fault = std::find_if(verdicts.begin(), verdicts.end(), [](const Verdict& verdict) { return !verdict; });
  return fault == verdicts.end() ? Verdict::right() : *fault;
}

double root_mean(std::size_t count, const std::function<double(std::size_t)>& square) {
  double sum = 0;
  // A reference that throws is reported by the comparison itself.
  static_cast<void>(check_in_parallel(count, [&](std::size_t first, std::size_t last) {
    double part = 0;
    for (std::size_t i = first; i < last; ++i) part += square(i);
#pragma omp atomic
    sum += part;
    return Verdict::right();
  }));
  return count == 0 ? 0 : std::sqrt(sum / static_cast<double>(count));
}

Verdict check_in_chunks(const void* device, std::size_t count, std::size_t element_bytes, const ChunkCheck& check) {
  if (count == 0) return nothing_to_check();
  ReadLog::note(device, count * element_bytes, true);
  static const PinnedBuffer<char> staging(32 * kMiB);  // Kept, because pinning costs more than most checks.
  const std::size_t chunk_size = staging.size() / element_bytes;
  for (std::size_t first = 0; first < count; first += chunk_size) {
    const std::size_t size = std::min(chunk_size, count - first);
    cuda_check(cudaMemcpy(staging.data(), static_cast<const char*>(device) + first * element_bytes,
                          size * element_bytes, cudaMemcpyDefault));
    if (Verdict verdict = check(staging.data(), first, size); !verdict) return verdict;
  }
  return Verdict::right();
}

}  // namespace warpmark::detail
