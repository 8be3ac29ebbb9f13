// Follows the pulse's offset from stretch to stretch, so that a stretch whose own photons favour
// another peak is not taken at its word.
//
// The offset is a hidden Markov chain on a grid over one turn. It takes small steps, whose size is
// the one with the highest evidence, and now and then jumps anywhere.
#pragma once

#include <vector>

namespace spinseek {

using OffsetGrid = std::vector<std::vector<float>>;  // for each stretch, a value at each offset

// Returns the posterior probabilities, given the log likelihoods. Where two tracks are as good, as
// with two like peaks, it keeps to one of them, and prefers that nearer to offset 0.
OffsetGrid track_offsets(OffsetGrid log_likelihoods);

}  // namespace spinseek
