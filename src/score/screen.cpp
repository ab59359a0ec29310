#include "score/screen.h"

#include <algorithm>

namespace bnmod {
namespace {

class GainScreen final : public Screen {
 public:
  GainScreen(const Score& score, bool is_marginal) : score_(score), is_marginal_(is_marginal) {}

  [[nodiscard]] int batch() const override { return score_.survey_batch(); }

  void rank(const std::vector<int>& children, const std::vector<std::vector<int>>& parent_sets,
            const Candidates& regulators, float* out) const override {
    std::vector<std::vector<int>> parents(children.size());
    for (int i = 0; i < length(children) && !is_marginal_; ++i) {
      parents[i] = parent_sets[children[i]];
    }
    score_.survey(children, parents, regulators, [&](const Family& family) {
      out = std::transform(family.gains(), family.gains() + regulators->size(), out,
                           [](double gain) { return static_cast<float>(gain); });
    });
  }

 private:
  const Score& score_;
  bool is_marginal_;
};

}  // namespace

std::unique_ptr<Screen> gain_screen(const Score& score) {
  return std::make_unique<GainScreen>(score, false);
}

std::unique_ptr<Screen> marginal_screen(const Score& score) {
  return std::make_unique<GainScreen>(score, true);
}

}  // namespace bnmod
