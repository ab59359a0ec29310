# Decides which variables are continuous and which discrete, and refuses columns that would be
# misread.

max_states <- 255L

assign_types <- function(table, types) {
  if (!is.null(types)) {
    types <- as_types(types, table$names)
    table <- convert_types(table, types)
  }
  if (table$counts == "frame" && ncol(table$numbers) > 0) {
    check_numeric_ids(table$numbers, names(types))
  }
  untidy <- which(!cpp_summarize_factors(table$factors)$tidy)
  if (length(untidy) > 0) {
    names <- names(table$factors)[untidy]
    table$factors[untidy] <- Map(
      as_states,
      table$factors[untidy],
      names,
      names %in% names(types) | table$counts == "no"
    )
  }
  table
}

convert_types <- function(table, types) {
  to_discrete <- colnames(table$numbers) %in% names(types)[types == "discrete"]
  to_continuous <- names(table$factors) %in% names(types)[types == "continuous"]
  parsed <- Map(parse_numbers, table$factors[to_continuous], names(table$factors)[to_continuous])
  table$factors <- table$factors[!to_continuous]
  if (any(to_discrete)) {
    table$factors <- c(
      table$factors,
      matrix_columns(as.matrix(table$numbers[, to_discrete, drop = FALSE]))
    )
    table$numbers <- table$numbers[, !to_discrete, drop = FALSE]
  }
  if (any(to_continuous)) {
    table$numbers <- cbind(table$numbers, bind_numbers(parsed, nrow(table$numbers), NULL))
  }
  table
}

as_types <- function(types, names) {
  if (is.list(types) && all(lengths(types) == 1)) {
    types <- unlist(types)
  }
  for (type in unique(types)) {
    check_choice(type, c("continuous", "discrete"), "types")
  }
  if (length(types) == 1 && is.null(names(types))) {
    return(stats::setNames(rep(types, length(names)), names))
  }
  if (!rlang::is_named(types) || anyDuplicated(names(types))) {
    abort("{.arg types} must be one type for all variables, or name each variable once.")
  }
  check_all_known(names(types), names, "types")
  types
}

as_factor <- function(x) {
  if (is.character(x)) {
    check_encoding(x, "labels")
    x <- trimmed(x)
  }
  states <- if (is.factor(x)) {
    x
  } else {
    labels <- if (is.logical(x)) {
      c(FALSE, TRUE)
    } else {
      sort(unique(if (is.character(x)) enc2utf8(x) else x), method = "radix")
    }
    if (is.character(x)) {
      labels <- in_scale_order(labels) %||% labels
    }
    text <- if (is.logical(x)) as.character(labels) else as_names(labels)
    structure(match(x, labels), levels = text, class = c(if (is.numeric(x)) "ordered", "factor"))
  }
  if (any(grepl("^\\s|\\s$|^$", levels(states), useBytes = TRUE)) || anyNA(levels(states))) {
    labels <- trimws(levels(states))
    levels(states) <- ifelse(nzchar(labels), labels, NA)
  }
  drop_unused(states)
}

# Labels of the usual scales, such as low, medium and high, in their natural order; NULL for any
# others.
in_scale_order <- function(labels) {
  steps <- c(
    low = 1,
    down = 1,
    under = 1,
    off = 1,
    absent = 1,
    medium = 2,
    mid = 2,
    same = 2,
    normal = 2,
    unchanged = 2,
    high = 3,
    up = 3,
    over = 3,
    on = 3,
    present = 3
  )[tolower(labels)]
  if (!anyNA(steps) && !anyDuplicated(steps)) labels[order(steps)]
}

as_states <- function(x, name, is_trusted) {
  states <- as_factor(x)
  if (!is_trusted) {
    check_categories(states, name, is_text = is.character(x))
  }
  if (nlevels(states) > max_states) {
    abort(c(
      "{few(name)} has {nlevels(states)} states, and a discrete variable may have {max_states}.",
      i = "Merge its states, or use {.fn bn_discretize} if it is a measurement."
    ))
  }
  states
}

# A search must not see unused levels, but a fitted model should allow for them, so they are
# remembered.
drop_unused <- function(x, declared = attr(x, "declared") %||% levels(x)) {
  force(declared)
  is_used <- tabulate(x, nlevels(x)) > 0
  if (!all(is_used)) {
    x <- structure(cumsum(is_used)[x], levels = levels(x)[is_used], class = class(x))
  }
  if (length(declared) > nlevels(x)) {
    attr(x, "declared") <- declared
  }
  x
}

# Numbers as people type them: with a decimal comma, grouped digits, a percent sign or a bound.
looks_numeric <- function(labels) {
  grepl("^[<>]?[-+\u2212(]?[.,]?[0-9][0-9.,' \u00a0]*([eE][-+]?[0-9]+)?[%)]?$", labels)
}

check_categories <- function(states, name, is_text) {
  labels <- levels(states)
  count <- length(labels)
  if (count < (if (is_text) 1 else 10)) {
    return(invisible())
  }
  observed <- sum(tabulate(states, count))
  is_id_like <- (count >= 10 && count >= observed / 2) || (count >= 5 && count == observed)
  is_number <- looks_numeric(labels)
  if (mean(is_number) > 0.5 && (is_id_like || are_measurements(labels, is_text))) {
    refuse_numbers_as_text(name, labels)
  }
  if (is_id_like) {
    refuse_ids(name, labels)
  }
  if (is_text) check_labels(labels, name)
}

# As opposed to codes, or a few doses.
are_measurements <- function(labels, is_text) {
  is_garbled <- anyNA(suppressWarnings(as.double(labels))) && any(grepl("[0-9][.,][0-9]", labels))
  is_garbled || (length(labels) > 20 && (is_text || !all(grepl("^[0-9]+$", labels))))
}

gap_spellings <- c(
  c("na", "n/a", "n.a.", "nan", "null", "?", "."),
  c("#n/a", "#value!", "#div/0!", "#ref!", "#num!", "#name?", "#null!")
)

check_labels <- function(labels, name) {
  folded <- tolower(labels)
  gap_words <- labels[folded %in% gap_spellings]
  if (length(gap_words) > 0) {
    abort(c(
      "Column {few(name)} has {few(gap_words)}, which may be a state or a missing value.",
      i = "If it is missing, add it to {.arg na.strings} when you read the file.",
      i = "If it is a state, make the column a factor."
    ))
  }
  alike <- if (anyDuplicated(folded)) labels[folded %in% folded[duplicated(folded)]]
  # Beside a heterozygote such as Aa, case has a meaning.
  if (length(alike) > 0 && !any(grepl("^([A-Z])(?i:\\1)(?<=[a-z])$", labels, perl = TRUE))) {
    inform("Column {few(name)} has states that differ only in case: {few(alike)}.")
  }
}

refuse_numbers_as_text <- function(name, labels) {
  unreadable <- labels[is.na(suppressWarnings(as.double(labels)))]
  has_comma <- any(grepl("[0-9],[0-9]", unreadable))
  abort(c(
    "Column {few(name)} holds numbers that were read as text.",
    x = if (length(unreadable) > 0) "Not numbers: {few(unreadable, 3)}.",
    i = if (has_comma) "For decimal commas, read the file with {.code dec = \",\"}.",
    i = if (!has_comma && length(unreadable) > 0) {
      "Correct them or, if they mean missing, add them to {.arg na.strings} when you read the file."
    },
    i = if (length(unreadable) == 0) {
      "Convert it, drop it if it holds ids, or name it in {.arg types}."
    }
  ))
}

refuse_ids <- function(name, labels) {
  abort(c(
    "Column {few(name)} looks like ids, not a variable: {few(labels, 3)}.",
    i = "If they name samples, drop the column or make it the row names.",
    i = "If they name genes, use {.code bn_data(x, variables = \"rows\")}.",
    i = "If it is a variable, name it in {.arg types}."
  ))
}

# Row numbers that were saved with a table, and numeric sample ids, give themselves away by name.
check_numeric_ids <- function(numbers, trusted) {
  names <- colnames(numbers)
  is_row_number <- grepl("^(X|V1|\\.\\.\\.1|Unnamed.*)$", names, perl = TRUE, useBytes = TRUE)
  is_id <- is_id_name(names)
  # Those of a table that was filtered or sorted are not serial.
  is_id[1] <- is_id[1] || (is_index_name(names) && !"...2" %in% names)
  for (j in which((is_row_number | is_id) & !names %in% trusted)) {
    x <- stats::na.omit(numbers[, j])
    is_serial <- if (is_id[j]) {
      !anyDuplicated(x)
    } else {
      all(diff(x) > 0) && stats::median(diff(x)) == 1
    }
    if (length(x) >= 5 && all(x == round(x)) && is_serial) refuse_ids(names[j], x)
  }
}

is_id_name <- function(names) {
  pattern <- "(^|[._ ])(id|Id|ID)$|[a-z]I[dD]$|^([Ii]ndex|[Ss]ample|[Pp]atient)$"
  grepl(pattern, names, perl = TRUE, useBytes = TRUE)
}

parse_numbers <- function(x, name) {
  if (is.logical(x)) {
    return(as.double(x))
  }
  text <- trimws(as.character(x))
  numbers <- suppressWarnings(as.double(text))
  unreadable <- unique(text[is.na(numbers) & !is.na(text) & nzchar(text)])
  if (length(unreadable) > 0) {
    refuse_numbers_as_text(name, unreadable)
  }
  numbers
}
