#include "kernels/memory/transpose.hpp"

#include <warpmark/warpmark.hpp>

namespace warpmark::transpose {
namespace {

template <typename T, Method How>
void square(Row& row, int side) {
  const RandomBuffer<T> in(static_cast<std::size_t>(side) * side, {});
  DeviceBuffer<T> out(in.size());
  row.measure({.work = Work::moving(2 * in.size_bytes()),
               .bound = Bound::kDramCopy,
               .run = [&](cudaStream_t stream) { transpose(How, in.data(), out.data(), side, side, stream); },
               .check = [&] { return matches(out, [&](std::size_t i) { return in[i % side * side + i / side]; }); }});
}

template <typename T>
void add_rows(Rows& rows) {
  const Axis size("size", {8192});
  rows.add<T>("Naive", square<T, Method::kNaive>, size);
  rows.add<T>("SharedTile", square<T, Method::kSharedTile>, size);
  rows.add<T>("PaddedTile", square<T, Method::kPaddedTile>, size);
  rows.add<T>("Cublas", square<T, Method::kCublas>, size);
}

const Family kFamily(
    {.name = "Transpose",
     .group = "Memory",
     .explanation = "Transposes a square matrix directly, through a tile of shared memory, and through a padded one. "
                    "The tile lets both sides coalesce, and the padding frees its columns from bank conflicts.",
     .claims = {{.taught = "A tile in shared memory repairs the coalescing of a transpose.",
                 .row = "Transpose<float>/Naive/size:8192",
                 .over = "Transpose<float>/SharedTile/size:8192",
                 .low = 1.2},
                {.taught = "Padding the tile repairs its bank conflicts.",
                 .row = "Transpose<float>/SharedTile/size:8192",
                 .over = "Transpose<float>/PaddedTile/size:8192",
                 .low = 1.2}}},
    [](Rows& rows) {
      add_rows<float>(rows);
      add_rows<double>(rows);
    });

}  // namespace
}  // namespace warpmark::transpose
