# Building data frames, and grouping and choosing their rows.

# list2DF() without its checks, which cost more than a small query.
new_frame <- function(columns, rows = length(columns[[1]])) {
  attributes(columns) <- list(
    names = as.character(names(columns)),
    class = "data.frame",
    row.names = c(NA_integer_, -rows)
  )
  columns
}

# A data frame with the data's sample names.
sample_frame <- function(columns, data) {
  if (is.data.frame(data)) {
    return(`attr<-`(new_frame(columns, 0L), "row.names", .row_names_info(data, 0L)))
  }
  frame <- new_frame(columns, nrow(data))
  samples <- rownames(data)
  if (!is.null(samples) && !anyNA(samples)) {
    rownames(frame) <- make.unique(samples)
  }
  frame
}

# R's own `[<-` takes time with the square of the columns. Subclasses need their own.
with_columns <- function(frame, places, columns) {
  if (!identical(class(frame), "data.frame")) {
    return(replace(frame, places, columns))
  }
  `class<-`(replace(unclass(frame), places, columns), "data.frame")
}

# Lists of equally named columns as one data frame.
bind_rows <- function(parts) {
  list2DF(lapply(stats::setNames(nm = names(parts[[1]])), function(name) {
    unlist(lapply(parts, `[[`, name), use.names = FALSE)
  }))
}

by_node <- function(values, node, count) {
  unname(split(values, structure(node, levels = as.character(seq_len(count)), class = "factor")))
}

sum_by <- function(values, groups, count) {
  c(rowsum(c(values, numeric(count)), c(groups, seq_len(count))))
}

evenly_spaced <- function(count, most) round(seq(1, count, length.out = min(count, most)))
