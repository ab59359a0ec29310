#include "score/score.h"

#include "core/kernels.h"
#include "score/screen.h"

namespace bnmod {

int Scope::slot_of(int variable) const {
  const std::vector<int>& list = *candidates;
  if (variable < length(list) && list[variable] == variable) return variable;
  if (list.empty()) return -1;
  // A bisection without branches, which here would be mispredicted half the time.
  int slot = 0;
  for (int left = length(list); left > 1; left -= left / 2) {
    slot += list[slot + left / 2] <= variable ? left / 2 : 0;
  }
  return list[slot] == variable ? slot : -1;
}

std::vector<int> Scope::variables(const std::vector<int>& slots) const {
  std::vector<int> result = slots;
  for (int& item : result) item = variable(item);
  return result;
}

std::vector<int> Scope::slots(const std::vector<int>& variables) const {
  std::vector<int> result = variables;
  for (int& item : result) item = slot_of(item);
  return result;
}

void Family::reset(const Scope& scope, const std::vector<int>& slots) {
  scope_ = &scope;
  parents_ = slots;
  gains_.resize(padded(scope.size()));
  on_reset();
  update();
}

void Family::toggle(int slot) {
  toggle_sorted(parents_, slot);
  on_toggle(slot);
  update();
}

void Family::update() {
  score_ = evaluate(scope_->edge_prior, gains_.data()) + scope_->edge_prior * length(parents_);
  for (const auto& [slot, log_odds] : scope_->bonuses) {
    const bool is_parent = has_parent(slot);
    gains_[slot] += is_parent ? -log_odds : log_odds;
    if (is_parent) score_ += log_odds;
  }
  for (const int slot : scope_->frozen) gains_[slot] = kNever;
}

void Score::prepare_screening(int regulators, Runtime& runtime) {
  prepare_all(regulators, runtime);
}

void Score::survey(const std::vector<int>& children, const std::vector<std::vector<int>>& parents,
                   const Candidates& regulators,
                   const std::function<void(const Family&)>& visit) const {
  const std::unique_ptr<Family> cursor = family();
  for (int i = 0; i < length(children); ++i) {
    const std::unique_ptr<Scope> everyone = scope(children[i], regulators);
    cursor->reset(*everyone, parents[i]);
    visit(*cursor);
  }
}

std::unique_ptr<Screen> Score::quick_screen() const { return gain_screen(*this); }

}  // namespace bnmod
