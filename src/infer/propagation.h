// HUGIN propagation (Jensen, Lauritzen and Olesen 1990) in a junction tree, over double or Wide.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "core/wide.h"
#include "infer/junction_tree.h"

namespace bnmod {

struct Sum {
  template <typename T>
  T operator()(const T& a, const T& b) const {
    return a + b;
  }
};

struct Maximum {
  template <typename T>
  T operator()(const T& a, const T& b) const {
    return a < b ? b : a;
  }
};

template <typename T>
class Propagation {
 public:
  using Clique = JunctionTree::Clique;
  using Table = JunctionTree::Table;
  // Hears of each message before it is passed: the clique whose separator carries it, whether it
  // goes towards the root, and the separator's table before and after.
  using Listener =
      std::function<void(int clique, bool is_upwards, const T* before, const T* after)>;

  // The buffers are left unset, which spares a large tree one pass over memory. The runtime may be
  // null.
  Propagation(const JunctionTree& tree, Runtime* runtime)
      : tree_(tree),
        runtime_(runtime),
        cells_(new T[tree.cells + tree.largest_separator]),
        message_(cells_.get() + tree.cells),
        is_loaded_(tree.cliques.size()) {}

  void listen(Listener listener) { listener_ = std::move(listener); }

  // Starts afresh from the model's tables, sliced at these states of the observed nodes, numbered
  // from 0. A clique is filled only when it is first needed, while it can stay in the cache.
  void reset(const int* states) {
    states_ = states;
    std::fill(is_loaded_.begin(), is_loaded_.end(), 0);
  }

  T* cells(const Table& table) { return cells_.get() + table.first; }
  T* load(int c) {
    const Clique& clique = tree_.cliques[c];
    T* table = cells(clique.table);
    if (is_loaded_[c] != 0) return table;
    is_loaded_[c] = 1;
    std::fill_n(cells(clique.separator), clique.separator.size, T(1));
    if (clique.factors.empty()) std::fill_n(table, clique.table.size, T(1));
    for (const JunctionTree::Factor& factor : clique.factors) {
      if (&factor == clique.factors.data()) {
        factor.mapping.spread(table, factor.slice(states_), runtime_,
                              [](T& cell, double value) { cell = value; });
      } else {
        multiply(c, factor.mapping, factor.slice(states_));
      }
    }
    return table;
  }

  template <typename Small>
  void multiply(int c, const Mapping& mapping, const Small* values) {
    mapping.spread(cells(tree_.cliques[c].table), values, runtime_,
                   [](T& cell, const Small& value) { cell *= value; });
  }

  // Passes messages to the roots, and leaves each root's total in its separator.
  template <typename Combine>
  void collect(const Combine& combine) {
    for (const int c : tree_.schedule) {
      const Clique& clique = tree_.cliques[c];
      marginalize(load(c), clique.to_separator, clique.separator.size, combine);
      if (clique.parent == CliqueTree::kRoot) {
        *cells(clique.separator) = *message_;
        continue;
      }
      load(clique.parent);
      update_separator(c, true);
      multiply(clique.parent, clique.parent_to_separator, message_);
    }
  }

  // After collect(Sum), makes the tables on the way to the targets posterior probabilities. No
  // root's total may be 0.
  void distribute() {
    std::for_each(tree_.schedule.rbegin(), tree_.schedule.rend(), [this](int c) {
      const Clique& clique = tree_.cliques[c];
      if (!clique.leads_to_target) return;
      if (clique.parent == CliqueTree::kRoot) {
        *message_ = T(1) / *cells(clique.separator);
      } else {
        marginalize(cells(tree_.cliques[clique.parent].table), clique.parent_to_separator,
                    clique.separator.size, Sum());
        update_separator(c, false);
      }
      multiply(c, clique.to_separator, message_);
    });
  }

  // Appends the targets' distributions, after distribute().
  void read_targets(std::vector<double>& out) {
    for (const JunctionTree::Target& target : tree_.targets) {
      sums_.assign(target.size, T(0));
      target.mapping.gather(cells(*target.source), sums_.data(), runtime_, Sum());
      for (const T& sum : sums_) out.push_back(static_cast<double>(sum));
    }
  }

 private:
  template <typename Combine>
  void marginalize(const T* table, const Mapping& mapping, int size, const Combine& combine) {
    std::fill_n(message_, size, T(0));
    mapping.gather(table, message_, runtime_, combine);
  }

  // Stores the message, and turns it into the ratio to the separator's old table. 0 / 0 is 0.
  void update_separator(int c, bool is_upwards) {
    const Table& separator = tree_.cliques[c].separator;
    T* stored = cells(separator);
    if (listener_) listener_(c, is_upwards, stored, message_);
    for (int i = 0; i < separator.size; ++i) {
      const T old = std::exchange(stored[i], message_[i]);
      message_[i] = T(0) < old ? message_[i] / old : T(0);
    }
  }

  const JunctionTree& tree_;
  Runtime* runtime_;
  std::unique_ptr<T[]> cells_;
  T* message_;
  std::vector<char> is_loaded_;
  std::vector<T> sums_;
  const int* states_ = nullptr;
  Listener listener_;
};

}  // namespace bnmod
