#include "kernels/team.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>
#include <utility>

namespace spinseek {
namespace {

// How far one job moves the shares: less after each overshoot, more while the same members lag.
constexpr double kLargestShift = 0.2;
constexpr double kSmallestShift = 0.005;
// A member still lags for some jobs after its share is right, while it works off its backlog.
constexpr unsigned kBacklogJobs = 20;
constexpr double kSmallestShare = 1e-3;

u32 items(const ScreenJob& job) {
  return job.batch.templates > 1 ? job.batch.templates : job.batch.f1_count;
}
u32 items(const RescoreJob& job) { return static_cast<u32>(job.cells.size()); }

// Makes a job of the items from `first` up to `end`. Launches shrink with the member's share.
Job part(ScreenJob job, u32 first, u32 end, double share) {
  if (job.batch.templates > 1) {
    job.batch.first_template += first;
    job.batch.templates = end - first;
  } else {
    job.batch.first_f1 += first;
    job.batch.f1_count = end - first;
  }
  job.launch_trials *= share;
  return job;
}

Job part(RescoreJob job, u32 first, u32 end, double share) {
  job.cells = {job.cells.begin() + first, job.cells.begin() + end};
  job.launch_cells = static_cast<u32>(std::ceil(job.launch_cells * share));
  return job;
}

void join(ScreenResult& all, const ScreenResult& more) {
  all.survivors.insert(all.survivors.end(), more.survivors.begin(), more.survivors.end());
  all.passed_cells.insert(all.passed_cells.end(), more.passed_cells.begin(),
                          more.passed_cells.end());
  all.entered += more.entered;
  all.overflowed |= more.overflowed;
  std::transform(all.thresholds.begin(), all.thresholds.end(), more.thresholds.begin(),
                 all.thresholds.begin(), [](Level a, Level b) { return std::max(a, b); });
  all.peak = std::max(all.peak, more.peak);
  if (more.precision == Precision::fastest) all.precision = Precision::fastest;
}

void join(RescoreResult& all, const RescoreResult& more) {
  all.scores.insert(all.scores.end(), more.scores.begin(), more.scores.end());
}

class Team : public Backend {
 public:
  explicit Team(std::vector<std::unique_ptr<Backend>> members)
      : members_(std::move(members)),
        shares_(members_.size(), 1.0 / static_cast<double>(members_.size())) {}

  std::string description() const override {
    std::string all;
    for (const auto& member : members_) all += (all.empty() ? "" : "; ") + member->description();
    return all;
  }

  bool runs_unattended() const override { return members_.front()->runs_unattended(); }

  u32 most_log2_cells() const override { return members_.front()->most_log2_cells(); }

  void allow_for_faults(unsigned faults) override {
    for (const auto& member : members_) member->allow_for_faults(faults);
  }

  void load(const Workload& workload, const Pairing& pairing) override {
    jobs_.clear();
    for (const auto& member : members_) member->load(workload, pairing);
  }

  std::string variant() const override {
    std::string all;
    for (const auto& member : members_) all += (all.empty() ? "" : "; ") + member->variant();
    return all;
  }

  u64 memory_used() const override {
    u64 bytes = 0;
    for (const auto& member : members_) bytes += member->memory_used();
    return bytes;
  }

  void submit(Job job) override {
    std::visit([this](const auto& whole) { deal(whole); }, job);
  }

  bool done() override {
    Dealt& job = jobs_.front();
    std::vector<std::size_t> lagging;
    for (const std::size_t member : job.members) {
      if (!members_[member]->done()) lagging.push_back(member);
    }
    if (!lagging.empty() && lagging.size() < job.members.size()) job.lagging = lagging;
    return lagging.empty();
  }

  void wait() override {
    for (const std::size_t member : jobs_.front().members) {
      members_[member]->wait();
      done();
    }
  }

  JobResult take() override {
    const Dealt job = std::move(jobs_.front());
    jobs_.pop_front();
    JobResult result = members_[job.members.front()]->take();
    std::visit(
        [&]<class Result>(Result& all) {
          for (std::size_t i = 1; i < job.members.size(); ++i) {
            join(all, std::get<Result>(members_[job.members[i]]->take()));
          }
        },
        result);
    if (std::holds_alternative<ScreenResult>(result) && !job.lagging.empty()) relieve(job.lagging);
    return result;
  }

 private:
  struct Dealt {
    std::vector<std::size_t> members;
    std::vector<std::size_t> lagging;  // those still busy when others were last seen to be done
  };

  template <class Kind>
  void deal(const Kind& job) {
    Dealt dealt;
    const u32 count = items(job);
    double reached = 0;
    u32 first = 0;
    for (std::size_t member = 0; member < members_.size(); ++member) {
      reached += shares_[member];
      const bool last = member + 1 == members_.size();
      const u32 end =
          last ? count : std::min(count, static_cast<u32>(std::lround(reached * count)));
      if (end == first && !(last && dealt.members.empty())) continue;
      members_[member]->submit(part(job, first, end, shares_[member]));
      dealt.members.push_back(member);
      first = end;
    }
    jobs_.push_back(std::move(dealt));
  }

  void relieve(const std::vector<std::size_t>& lagging) {
    repeats_ = lagging == last_lagging_ ? repeats_ + 1 : 0;
    if (repeats_ == 0 && !last_lagging_.empty()) shift_ = std::max(shift_ / 2, kSmallestShift);
    if (repeats_ > kBacklogJobs) shift_ = std::min(1.2 * shift_, kLargestShift);
    last_lagging_ = lagging;
    for (const std::size_t member : lagging) {
      shares_[member] = std::max(shares_[member] * (1 - shift_), kSmallestShare);
    }
    const double total = std::accumulate(shares_.begin(), shares_.end(), 0.0);
    for (double& share : shares_) share /= total;
  }

  std::vector<std::unique_ptr<Backend>> members_;
  std::vector<double> shares_;
  std::deque<Dealt> jobs_;
  std::vector<std::size_t> last_lagging_;
  unsigned repeats_ = 0;
  double shift_ = kLargestShift;
};

}  // namespace

std::unique_ptr<Backend> make_team(std::vector<std::unique_ptr<Backend>> members) {
  return std::make_unique<Team>(std::move(members));
}

}  // namespace spinseek
