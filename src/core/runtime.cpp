#include "core/runtime.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <future>
#include <mutex>
#include <utility>
#include <vector>

namespace bnmod {
namespace {

constexpr std::chrono::milliseconds kPollInterval{100};
// Work that ends sooner than this is not worth waking a thread for.
constexpr std::chrono::microseconds kHeadStart{60};

struct Cancelled {};

}  // namespace

Runtime::Runtime(int threads, Launcher launcher, Listener listener)
    : threads_(threads), launcher_(std::move(launcher)), listener_(std::move(listener)) {}

void Runtime::for_each(int count, const Task& task) {
  int next = run_alone(0, count, kHeadStart, task);
  while (next < count) {
    const bool alone = threads_ == 1 || count - next == 1;
    next = alone ? run_alone(next, count, kPollInterval, task) : run_together(next, count, task);
    poll();
  }
  poll();
}

int Runtime::run_alone(int first, int count, Clock::duration slice, const Task& task) {
  const Clock::time_point deadline = Clock::now() + slice;
  int next = first;
  while (next < count) {
    task(next++, 0);
    if (next < count && Clock::now() > deadline) break;
  }
  return next;
}

// Workers hand back control after one poll interval, because only the main thread may poll.
int Runtime::run_together(int first, int count, const Task& task) {
  const Clock::time_point deadline = Clock::now() + kPollInterval;
  const int workers = std::min(threads_, count - first);
  std::atomic<int> next{first};
  std::vector<std::exception_ptr> failures(workers);
  launcher_(workers, [&](int worker) {
    try {
      for (int index = next++; index < count; index = next++) {
        task(index, worker);
        if (Clock::now() > deadline) break;
      }
    } catch (...) {
      failures[worker] = std::current_exception();
    }
  });
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
  return std::min(next.load(), count);
}

// Jobs do not hand back control, so they start from another thread and the main one only listens.
void Runtime::for_each_job(int count, const Job& job) {
  std::atomic<int> next{0};
  std::atomic<double> done{0};
  std::atomic<bool> is_cancelled{false};
  std::exception_ptr failure;
  const auto guarded = [&](const auto& step) {
    try {
      step();
    } catch (...) {
      if (!is_cancelled.exchange(true)) failure = std::current_exception();
    }
  };
  std::mutex mutex;
  const auto run_job = [&](int index) {
    double counted = 0;
    Runtime own(1, launcher_, [&](double share) {
      if (is_cancelled) throw Cancelled();
      const std::lock_guard<std::mutex> lock(mutex);
      done = done + share - std::exchange(counted, share);
    });
    job(index, own);
    own.listener_(1);
  };
  const auto work = [&](int /*worker*/) {
    guarded([&] {
      for (int index = next++; index < count; index = next++) run_job(index);
    });
  };
  const int workers = std::min(threads_, count);
  std::future<void> running =
      std::async(std::launch::async, [&] { workers > 1 ? launcher_(workers, work) : work(0); });
  while (running.wait_for(kPollInterval) != std::future_status::ready) {
    if (!is_cancelled) guarded([&] { advance(done / count); });
  }
  running.get();
  if (failure) std::rethrow_exception(failure);
}

Runtime Runtime::without_progress() {
  return {threads_, launcher_, [this](double /*done*/) { poll(); }};
}

void Runtime::poll() {
  const Clock::time_point now = Clock::now();
  if (now - last_poll_ < kPollInterval) return;
  last_poll_ = now;
  listener_(done_);
}

void Runtime::head_for(double done) {
  done_ = stretch_start_ = stretch_end_;
  stretch_end_ = std::max(done, stretch_start_);
}

void Runtime::advance(double share_of_stretch) {
  const double share = std::clamp(share_of_stretch, 0.0, 1.0);
  done_ = std::max(done_, stretch_start_ + share * (stretch_end_ - stretch_start_));
  poll();
}

}  // namespace bnmod
