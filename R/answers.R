# The tables in which queries, predictions and junction trees give their answers.

# A row for each state or Gaussian node. `answer` has the `probability` of the ones, and the `mean`
# and `variance` of the others, for `cases` in turn.
marginal_frame <- function(model, nodes, answer, cases = 1) {
  is_state <- rep(state_cells(model, nodes), cases)
  spread <- function(values, where) {
    if (all(where)) values else replace(rep(values[NA_integer_], length(where)), where, values)
  }
  columns <- list(node = rep(rep(model$nodes[nodes], pmax(lengths(model$states[nodes]), 1)), cases))
  if (any(is_state) || is_discrete(model)) {
    columns$state <- spread(rep(as.character(unlist(model$states[nodes])), cases), is_state)
    columns$probability <- spread(answer$probability, is_state)
  }
  if (!all(is_state) || is_gaussian(model)) {
    columns$mean <- spread(answer$mean, !is_state)
    columns$sd <- spread(sqrt(answer$variance), !is_state)
  }
  new_frame(columns)
}

# For each set of nodes, its table with a row for each cell.
table_frames <- function(model, sets, probabilities) {
  force(probabilities)
  nodes <- model$nodes
  distinct <- if ("probability" %in% nodes) make.unique else identity
  Map(
    function(set, grid, values) {
      new_frame(`names<-`(c(grid, list(values)), distinct(c(nodes[set], "probability"))))
    },
    sets,
    cpp_state_grids(model$states, sets),
    probabilities
  )
}

table_frame <- function(model, nodes, probability) {
  table_frames(model, list(nodes), list(probability))[[1]]
}

# For each set of nodes, the states of each cell as one text. Most sets have the same states.
cell_labels <- function(model, sets) {
  states <- model$states
  labels <- unlist(states)
  owner <- rep(seq_along(states), lengths(states))
  kinds <- paste_each(by_node(match(labels, labels), owner, length(states)), " ")
  keys <- paste_each(lapply(sets, function(nodes) kinds[nodes]), ",")
  is_first <- !duplicated(keys)
  texts <- lapply(cpp_state_grids(states, sets[is_first]), function(grid) {
    do.call(paste, c(grid, sep = ", "))
  })
  texts[match(keys, keys[is_first])]
}
