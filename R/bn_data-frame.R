# Data frames as the table that bn_data-read.R describes.

# A separator at the end of each line leaves a last column with neither name nor values. One that a
# reader has named may be a variable that was never measured.
frame_columns <- function(frame) {
  columns <- column_list(frame)
  unnamed <- which(names(columns) == "")
  if (length(unnamed) > 0) {
    columns[unnamed[vapply(columns[unnamed], function(x) all(is.na(x)), NA)]] <- NULL
  }
  check_layout(columns, "The table")
  columns
}

read_frame_columns <- function(frame) {
  columns <- frame_columns(frame)
  table <- read_columns(columns, nrow(frame), given_row_names(frame))
  check_saved_numbers(columns)
  report_dates(table$names)
  table
}

read_columns <- function(columns, samples, sample_names) {
  names <- names(columns) %||% character(length(columns))
  check_variable_names(names)
  kinds <- cpp_column_kinds(columns, samples)
  if (!all(kinds$is_number | kinds$is_factor)) {
    columns <- plain_columns(columns, samples)
    kinds <- cpp_column_kinds(columns, samples)
  }
  is_numeric <- kinds$is_number
  list(
    names = names,
    numbers = bind_numbers(columns[is_numeric], samples, sample_names),
    factors = columns[!is_numeric],
    counts = "frame"
  )
}

bind_numbers <- function(columns, samples, sample_names) {
  numbers <- cpp_bind_numbers(columns, samples)
  dimnames(numbers) <- list(sample_names, names(columns))
  numbers
}

# Leaves only numbers, text, logicals and factors. A reader makes an empty column logical.
plain_columns <- function(columns, samples) {
  kinds <- cpp_column_kinds(columns, samples)
  unusual <- which(!kinds$is_number & !kinds$is_factor)
  columns[unusual] <- lapply(columns[unusual], function(x) {
    is_empty <- is.logical(x) && all(is.na(x))
    if (is_empty || (is.object(x) && is.numeric(x))) as.double(x) else x
  })
  is_plain <- function(x) is.factor(x) || is.numeric(x) || is.character(x) || is.logical(x)
  bad <- unusual[!vapply(columns[unusual], is_plain, NA) | lengths(columns[unusual]) != samples]
  if (length(bad) > 0) {
    abort(c(
      "Columns must hold numbers, text, logicals or factors, unlike {few(names(columns)[bad])}.",
      i = "{few(names(columns)[bad[1]])} is a {.cls {class(columns[[bad[1]]])[1]}}.",
      i = "Convert it or drop it."
    ))
  }
  columns
}

read_frame_rows <- function(frame) {
  columns <- plain_columns(frame_columns(frame), nrow(frame))
  ids <- given_row_names(frame)
  key <- id_column(columns, has_row_names = !is.null(ids))
  if (key > 0) {
    ids <- trimws(as_names(columns[[key]]))
    check_has_header(names(columns)[key], ids, names(columns)[-seq_len(key)])
    columns <- columns[-seq_len(key)]
  }
  if (is.null(ids)) {
    abort(c(
      "With {.code variables = \"rows\"}, the ids must be the row names or a leading text column.",
      i = "If the first column holds numeric ids, convert it with {.fn as.character}."
    ))
  }
  check_no_summary(ids)
  report_dates(ids)
  is_labelled <- !vapply(columns, is.numeric, NA)
  has_numbers <- !vapply(columns[!is_labelled], function(x) all(is.na(x)), NA)
  if (any(is_labelled) && any(has_numbers)) {
    refuse_text_among_numbers(columns[is_labelled])
  }
  if (any(is_labelled)) {
    columns <- lapply(columns, as.character)
  } else {
    check_no_annotation(columns)
    check_saved_numbers(columns)
  }
  values <- matrix(unlist(columns, use.names = FALSE) %||% numeric(), length(ids), length(columns))
  dimnames(values) <- list(ids, names(columns))
  unnamed <- which(is.na(ids) | !nzchar(ids))
  cells <- values[unnamed, , drop = FALSE]
  blank <- unnamed[rowSums(!is.na(cells) & cells != "") == 0]
  read_matrix(if (length(blank) > 0) values[-blank, , drop = FALSE] else values, "rows")
}

# The number of the leading text column, which may follow saved row numbers, or else of saved row
# names that are numbers, as Entrez ids are; 0 for none.
id_column <- function(columns, has_row_names) {
  if (length(columns) == 0 || is_text(columns[[1]])) {
    return(min(length(columns), 1))
  }
  index <- index_count(columns)
  if (index == 0) {
    return(0)
  }
  following <- columns[[index + 1]]
  if (is_text(following) && length(unique(following)) > length(following) / 2) {
    return(index + 1)
  }
  if (has_row_names || is_serial(stats::na.omit(columns[[index]]))) 0 else index
}

# Without a header, the first gene's id heads the ids, and its values name the samples.
check_has_header <- function(heading, ids, samples) {
  shape <- function(text) gsub("[0-9]+", "0", text, useBytes = TRUE)
  is_value <- grepl("^X?[-0-9.]+$", samples, useBytes = TRUE)
  if (all(is_value) && grepl("0", shape(heading)) && mean(shape(ids) %in% shape(heading)) > 0.5) {
    abort(c(
      "The header of the table is a row of data: {few(c(heading, samples), 4)}.",
      i = "Read the file with {.code header = FALSE}."
    ))
  }
}

refuse_text_among_numbers <- function(columns) {
  labels <- unique(trimws(stats::na.omit(as.character(columns[[1]]))))
  if (mean(looks_numeric(labels)) > 0.5) {
    refuse_numbers_as_text(names(columns)[1], labels)
  }
  abort(c(
    "With {.code variables = \"rows\"} each column after the ids is a sample, but these hold text:
     {few(names(columns))}.",
    i = "Drop annotation columns."
  ))
}

# Gene lengths, coordinates and numeric ids would pass for samples.
check_no_annotation <- function(columns) {
  labels <- "length|start|end|width|chr|chromosome|total|entrez.*|gene.?id|(.*[._ ])?id"
  is_named <- grepl(paste0("^(", labels, ")$"), names(columns), ignore.case = TRUE)
  is_whole <- vapply(columns, function(x) all(x == round(x), na.rm = TRUE), NA)
  size <- vapply(columns, function(x) max(abs(x), 0, na.rm = TRUE), 0)
  is_foreign <- is_whole & mean(is_whole) < 0.5 & size > 10 * max(size[!is_whole], 0)
  if (any(is_named | is_foreign)) {
    abort(c(
      "These columns look like annotation, not samples:
       {few(names(columns)[is_named | is_foreign])}.",
      i = "Drop them. To use numeric ids, convert them with {.fn as.character} and put them first.",
      i = "If they are samples, pass a matrix."
    ))
  }
}

# Only the first columns are looked at, so that wide tables pay nothing.
check_saved_numbers <- function(columns) {
  first <- columns[seq_len(min(length(columns), 20))]
  first <- first[vapply(first, is.numeric, NA)]
  if (length(first) > 0 && length(first[[1]]) > 5) {
    check_no_total(first)
    report_lost_row(first)
  }
}

# Small whole numbers can add up by chance, in one column or two.
check_no_total <- function(columns) {
  is_large <- FALSE
  for (x in columns) {
    last <- as.double(x[[length(x)]])
    rest <- as.double(x[-length(x)])
    if (!isTRUE(abs(last - sum(rest, na.rm = TRUE)) <= 1e-4 * abs(last))) {
      return(invisible())
    }
    is_large <- is_large || abs(last) > 3 * max(abs(rest), 0, na.rm = TRUE)
  }
  if (is_large || (length(columns) >= 5 && last != 0)) {
    abort(c(
      "The last row of the table is the total of the others.",
      i = "Drop it. If it is meant, pass a matrix."
    ))
  }
}

# Numbers can be names too. Times and masses come in order, and ids are whole and do not repeat. A
# reader gives a repeated count a suffix.
report_lost_row <- function(columns) {
  pattern <- "^(X?|X\\.|-)(\\d+(\\.\\d+)?)(\\.{3}\\d+)?$"
  is_value <- grepl(pattern, names(columns), perl = TRUE, useBytes = TRUE)
  if (sum(is_value) < max(3, length(columns) / 2)) {
    return(invisible())
  }
  values <- as.double(sub(pattern, "\\2", names(columns)[is_value], perl = TRUE))
  if (is.unsorted(values) && (any(values != round(values)) || anyDuplicated(values) > 0)) {
    inform(c(
      "The names of the columns look like values: {few(names(columns), 3)}.",
      i = "If the file has no header, read it with {.code header = FALSE}."
    ))
  }
}

# HTSeq and STAR list among the genes the reads that they could not assign.
check_no_summary <- function(ids) {
  ends <- unique(c(utils::head(ids), utils::tail(ids)))
  pattern <- "^(__[a-z_]+|N_(unmapped|multimapping|noFeature|ambiguous)|(grand )?total)$"
  found <- grep(pattern, ends, ignore.case = TRUE, value = TRUE, useBytes = TRUE)
  if (length(found) > 0) {
    abort(c(
      "These rows are summaries, not genes: {few(found)}.",
      i = "Drop them. If they are variables, pass a matrix."
    ))
  }
}

report_dates <- function(names) {
  dates <- date_names(names)
  if (length(dates) > 0) {
    inform(c("Some variables are called {few(dates)}.", i = date_advice(dates)))
  }
}
