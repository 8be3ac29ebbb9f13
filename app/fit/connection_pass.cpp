#include "app/fit/connection_pass.h"

#include <algorithm>
#include <deque>
#include <numeric>

#include "app/fit/glitch_search.h"
#include "app/fit/phase_tracker.h"
#include "app/fit/unit_photons.h"

namespace spinseek {
namespace {

using Indices = std::vector<std::size_t>;

constexpr double kBlockGain = 4;  // the log likelihood that a block is expected to add
constexpr double kMostBlocks = 300;
constexpr int kLeastBlocks = 12;
// The phase is lost once the log evidence falls this far below its peak. The smaller fall is
// forgiven where the photons end. Chance gives a fall of x about once in exp(x) blocks.
constexpr double kLostFall = 14;
constexpr double kLastFall = 8;
// The first blocks pay for the width of the priors, so no fall counts there.
constexpr int kSettlingBlocks = 6;

constexpr double kStretchPower = 40;  // the power expected of a stretch after a glitch
constexpr int kStretchesTried = 3;
constexpr std::size_t kMostGlitches = 12;
constexpr double kDecaySeconds = 60 * kSecondsPerDay;
constexpr Index kJumpTerms = 4;

// A jump is a glitch that the pass has crossed. Its four terms correct the step that the search
// found: in phase, frequency and spin-down, and by a decaying part.
struct Jump {
  int direction = 1;  // +1 toward later photons, −1 toward earlier ones
  SpinStep step;
  double origin_seconds = 0;
  Index column = 0;
  int last_good_block = 0;
  int first_block = 0;

  Eigen::RowVector4d slopes(double seconds) const {
    const double since = seconds - origin_seconds;
    const double decays = since / kDecaySeconds;
    return {1, since, since * since / 2, std::exp(-std::max(decays, -3.0)) - 1 + decays};
  }
};

struct Progress {
  PhaseTracker tracker;
  std::array<int, 2> next{};  // the blocks just before and just after those that are taken
  std::vector<Jump> jumps;
  double penalty = 0;

  int& next_block(int direction) { return next[direction > 0 ? 1 : 0]; }
  double log_evidence() const { return tracker.log_evidence() - penalty; }
};

class Pass {
 public:
  Pass(const PassInputs& inputs, const Priors& priors, const PulseTemplate& pulse, double offset)
      : inputs_(inputs), seconds_(inputs.folded.emitted_seconds), pulse_(pulse), offset_(offset) {
    cut_blocks();
    const VectorXd sigmas = prior_sigmas(inputs.design, priors);
    for (Index i = 0; i < sigmas.size(); ++i) {
      if (sigmas[i] > 0) columns_.push_back(i);
    }
    while (seed_ + 1 < block_count() &&
           seconds_[blocks_[seed_].back()] < inputs.coherence.best_seconds) {
      ++seed_;
    }
    start(sigmas(columns_));
  }

  Connection run() {
    const int first_direction = inputs_.coherence.is_better_later ? 1 : -1;
    now_.next_block(first_direction) = seed_;
    now_.next_block(-first_direction) = seed_ - first_direction;
    for (const int direction : {first_direction, -first_direction})
      now_ = extended(now_, direction).best;
    for (const int direction : {first_direction, -first_direction}) {
      while (exists(now_.next_block(direction))) {
        Extension further = extended(now_, direction);
        now_ = std::move(further.best);
        if (!exists(now_.next_block(direction)) || !cross_glitch(further.earlier, direction)) break;
      }
    }
    return result();
  }

 private:
  int block_count() const { return static_cast<int>(blocks_.size()); }
  bool exists(int block) const { return block >= 0 && block < block_count(); }
  double middle_of(int block) const {
    return (seconds_[blocks_[block].front()] + seconds_[blocks_[block].back()]) / 2;
  }

  void cut_blocks() {
    constexpr std::size_t kMostPhotons = 20000;
    const std::vector<double>& weights = inputs_.folded.weights;
    const Indices used = heaviest(weights, 0.97, kMostPhotons);
    double total = 0;
    for (const std::size_t j : used) total += pulse_.gain(weights[j]);
    const double each =
        total / std::ceil(std::clamp<double>(total / kBlockGain, kLeastBlocks, kMostBlocks));
    double room = 0;
    for (const std::size_t j : used) {
      if (room <= 0) {
        blocks_.emplace_back();
        room = each;
      }
      blocks_.back().push_back(j);
      room -= pulse_.gain(weights[j]);
    }
  }

  // The guess has the right frequency in the best stretch, whatever errors of other terms cancel
  // there. So each column loses its value and its slope at that time, and two new ones hold those.
  void start(const VectorXd& sigmas) {
    const Coherence& coherence = inputs_.coherence;
    origin_seconds_ = middle_of(seed_);
    const Indices& near = blocks_[seed_];
    const MatrixXd rows = inputs_.design.slopes()(near, columns_);
    VectorXd since(near.size());
    for (Index j = 0; j < since.size(); ++j) since[j] = seconds_[near[j]] - origin_seconds_;
    const VectorXd centred = since.array() - since.mean();
    rates_ = centred.transpose() * rows / std::max(centred.squaredNorm(), 1e-9);
    values_ = rows.colwise().mean() - since.mean() * rates_;
    // An orbit's terms swing within any stretch, and have no such value or slope.
    for (Index i = 0; i < std::ssize(columns_); ++i) {
      for (const TermGroup& group : inputs_.design.groups()) {
        const bool swings = (group.term >= Term::a1 && group.term <= Term::eccentricity) ||
                            group.term == Term::orbit_noise;
        if (swings && columns_[i] >= group.first && columns_[i] < group.first + group.count) {
          rates_[i] = values_[i] = 0;
        }
      }
    }
    VectorXd all(sigmas.size() + 2);
    all << sigmas, 0.25, 1 / (coherence.window_seconds * coherence.harmonic);
    now_.tracker.add_terms(all);
  }

  // Returns these photons' phases and slopes, with the jumps that lie in this direction applied.
  PhotonBlock photons_at(const Indices& indices, const Progress& progress, int direction) const {
    const Index count = std::ssize(indices);
    const Index own = std::ssize(columns_);
    PhotonBlock block{MatrixXd::Zero(count, progress.tracker.term_count()), VectorXd(count),
                      VectorXd(count)};
    block.slopes.leftCols(own) = inputs_.design.slopes()(indices, columns_);
    for (Index row = 0; const std::size_t j : indices) {
      const double since = seconds_[j] - origin_seconds_;
      block.slopes.row(row).head(own) -= values_ + since * rates_;
      block.slopes(row, own) = 1;
      block.slopes(row, own + 1) = since;
      block.turns[row] = inputs_.folded.phase_turns[j] + offset_;
      for (const Jump& jump : progress.jumps) {
        if (jump.direction != direction) continue;
        block.turns[row] += jump.step.turns(seconds_[j]);
        block.slopes.row(row).segment<kJumpTerms>(jump.column) = jump.slopes(seconds_[j]);
      }
      block.weights[row++] = inputs_.folded.weights[j];
    }
    return block;
  }

  struct Extension {
    Progress best;
    Progress earlier;  // a few blocks back, since `best` may have bent to follow a small glitch
  };

  // Takes block after block in one direction, until the photons end or the phase is lost.
  Extension extended(Progress progress, int direction) const {
    constexpr std::size_t kDoubtedBlocks = 3;
    Extension found{progress, progress};
    std::deque<Progress> recent{progress};
    double peak = -1e300;
    for (int taken = 1; exists(progress.next_block(direction)); ++taken) {
      int& block = progress.next_block(direction);
      if (!progress.tracker.take(photons_at(blocks_[block], progress, direction), pulse_))
        return found;
      block += direction;
      const double fall = found.best.log_evidence() - progress.log_evidence();
      if (fall < 0 || (!exists(block) && fall < kLastFall)) found = {progress, recent.front()};
      if (taken >= kSettlingBlocks) peak = std::max(peak, progress.log_evidence());
      if (peak - progress.log_evidence() > kLostFall) break;
      recent.push_back(progress);
      if (recent.size() > kDoubtedBlocks) recent.pop_front();
    }
    return found;
  }

  // Returns the photons of enough blocks for a glitch search, and moves `block` past them.
  Indices stretch_from(int& block, int direction) const {
    Indices indices;
    for (double power = 0; exists(block) && power < kStretchPower; block += direction) {
      for (const std::size_t j : blocks_[block]) {
        power += std::pow(inputs_.coherence.amplitude * inputs_.folded.weights[j], 2);
        indices.push_back(j);
      }
    }
    std::ranges::sort(indices);
    return indices;
  }

  bool cross_glitch(Progress before, int direction) {
    if (!inputs_.may_glitch || now_.jumps.size() >= kMostGlitches ||
        now_.log_evidence() < kLostFall) {
      return false;
    }
    int block = now_.next_block(direction) + direction;
    for (int attempt = 0; attempt < kStretchesTried && exists(block); ++attempt) {
      const int first_block = block;
      const Indices indices = stretch_from(block, direction);
      const PhotonBlock photons = photons_at(indices, before, direction);
      const VectorXd turns = photons.turns + photons.slopes * before.tracker.terms();
      Folded stretch{
          {}, {turns.begin(), turns.end()}, {photons.weights.begin(), photons.weights.end()}};
      for (const std::size_t j : indices) stretch.emitted_seconds.push_back(seconds_[j]);
      const std::optional<SpinStep> step =
          find_spin_step(stretch, inputs_.coherence.harmonic, inputs_.spin, direction);
      if (!step) continue;

      Progress after = before;
      const double span = seconds_[indices.back()] - seconds_[indices.front()];
      const double decaying = direction > 0 ? 0.01 * std::abs(step->hertz) * kDecaySeconds : 0;
      after.jumps.push_back({direction, *step, middle_of(first_block), after.tracker.term_count(),
                             before.next_block(direction) - direction, first_block});
      after.tracker.add_terms(
          Eigen::Vector4d(0.25, 2 / span, 6 / (span * span), std::min(decaying, 2.0)));
      after.penalty += step->log_trials;
      after.next_block(direction) = first_block;
      after = extended(after, direction).best;
      if (after.log_evidence() < now_.log_evidence() + kBlockGain ||
          (after.next_block(direction) - first_block) * direction < 2) {
        continue;
      }
      now_ = std::move(after);
      return true;
    }
    return false;
  }

  // Puts a jump at the photon that suits the likelihood best. Returns its time.
  double place_jump(const Jump& jump, std::vector<double>& added) const {
    const Folded& folded = inputs_.folded;
    const Eigen::Vector4d terms = now_.tracker.terms().segment<kJumpTerms>(jump.column);
    const auto turns_at = [&](double t) { return jump.step.turns(t) + jump.slopes(t).dot(terms); };
    const auto edge = [&](int block, int direction) {
      return static_cast<Index>(direction > 0 ? blocks_[block].back() : blocks_[block].front());
    };
    const Index inner =
        edge(std::clamp(jump.last_good_block, 0, block_count() - 1), -jump.direction);
    Index best = edge(jump.first_block, jump.direction);
    double best_gain = 0;
    double gain = 0;
    for (Index j = best; (j - inner) * jump.direction > 0; j -= jump.direction) {
      const double phase = folded.phase_turns[j] + added[j];
      gain += std::log(pulse_.density(phase + turns_at(seconds_[j]), folded.weights[j]) /
                       pulse_.density(phase, folded.weights[j]));
      if (gain > best_gain) std::tie(best_gain, best) = std::pair(gain, j);
    }
    const Index other = std::clamp<Index>(best - jump.direction, 0, std::ssize(seconds_) - 1);
    const double epoch = (seconds_[best] + seconds_[other]) / 2;
    const double whole = std::round(turns_at(epoch));
    for (Index j = best; j >= 0 && j < std::ssize(seconds_); j += jump.direction) {
      added[j] += turns_at(seconds_[j]) - whole;
    }
    return epoch;
  }

  Connection result() const {
    const auto [before, after] = now_.next;
    if (after - before < 2) return {};
    Indices all(seconds_.size());
    std::iota(all.begin(), all.end(), 0);
    const VectorXd added =
        (photons_at(all, now_, 0).slopes * now_.tracker.terms()).array() + offset_;
    Connection connection{{added.begin(), added.end()},
                          {},
                          exists(before) ? blocks_[before + 1].front() : 0,
                          exists(after) ? blocks_[after - 1].back() + 1 : seconds_.size(),
                          now_.log_evidence()};
    for (const Jump& jump : now_.jumps) {
      connection.glitch_seconds.push_back(place_jump(jump, connection.added_turns));
    }
    return connection;
  }

  const PassInputs& inputs_;
  const std::vector<double>& seconds_;
  const PulseTemplate& pulse_;
  double offset_;
  std::vector<Indices> blocks_;
  int seed_ = 0;
  std::vector<Index> columns_;  // the design's columns that have a prior
  double origin_seconds_ = 0;
  Eigen::RowVectorXd values_;
  Eigen::RowVectorXd rates_;
  Progress now_;
};

}  // namespace

Connection connection_pass(const PassInputs& inputs, const Priors& priors,
                           const PulseTemplate& pulse, double offset_turns) {
  return Pass(inputs, priors, pulse, offset_turns).run();
}

}  // namespace spinseek
