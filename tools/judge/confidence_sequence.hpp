// Intervals that may be looked at after every sample: the chance that one ever misses the truth is at most `risk`.
#pragma once

#include <limits>
#include <vector>

namespace warpmark::tools {

struct Range {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
};

/// For the mean of normal values of unknown variance: the normal-mixture t-test of Wang and Ramdas, "Anytime-valid
/// t-tests and confidence sequences for Gaussian means with unknown variance" (2023). It needs few values.
Range sequence_for_mean(const std::vector<double>& values, double risk);

/// For the median of any values: the beta-mixture sign test of Robbins, "Statistical methods related to the law of the
/// iterated logarithm" (1970). It needs more values, but spikes do not widen it.
Range sequence_for_median(std::vector<double> values, double risk);

/// What both allow, each at half the risk: for values that are symmetric about their centre.
Range sequence_for_centre(const std::vector<double>& values, double risk);

}  // namespace warpmark::tools
