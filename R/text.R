# Values as text, for messages, print methods and plots.

# The first few of some values, as text for a message.
few <- function(x, n = 5, quote = "\"") {
  shown <- paste(encodeString(as.character(utils::head(x, n)), quote = quote), collapse = ", ")
  if (length(x) > n) paste0(shown, " and ", big_number(length(x) - n), " more") else shown
}

few_edges <- function(from, to) few(paste(from, "->", to), quote = "")

big_number <- function(x) format(x, big.mark = ",", scientific = FALSE, trim = TRUE)

count_of <- function(n, noun) paste(big_number(n), if (n == 1) noun else paste0(noun, "s"))

describe_value <- function(x) {
  if (is.atomic(x) && length(x) == 1) {
    return(if (is.character(x)) few(x) else format(x))
  }
  article <- if (grepl("^[aeiou]", class(x)[1])) "an " else "a "
  if (is.null(x)) "NULL" else paste0(article, class(x)[1], " of length ", length(x))
}

shorten <- function(text, most) {
  ifelse(nchar(text) > most, paste0(substr(text, 1, most - 3), "..."), text)
}

family_text <- function(node, parents) {
  paste0(node, if (length(parents) > 0) paste0(" | ", paste(parents, collapse = ", ")))
}

# paste(collapse = separator) of each element of a list, with one call for all of each length.
paste_each <- function(texts, separator) {
  counts <- lengths(texts, use.names = FALSE)
  words <- as.character(unlist(texts, use.names = FALSE))
  starts <- cumsum(counts) - counts
  joined <- character(length(texts))
  for (same in split(which(counts > 0), counts[counts > 0])) {
    places <- lapply(seq_len(counts[same[1]]), function(i) words[starts[same] + i])
    joined[same] <- do.call(paste, c(places, sep = separator))
  }
  joined
}

cat_lines <- function(...) cat(paste0(c(...), "\n"), sep = "")
