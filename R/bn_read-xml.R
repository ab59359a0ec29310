# XDSL and XMLBIF, each as the `nodes`, `parents`, `states` and `parameters` of a model.

read_xml_network <- function(bytes) {
  has <- function(bytes, pattern) length(grepRaw(pattern, bytes, fixed = TRUE)) > 0
  # UTF-16 has zeros between the letters.
  if (has(if (has(bytes, as.raw(0))) bytes[bytes != 0] else bytes, "<!ENTITY")) {
    abort("XML files that declare entities are not read.")
  }
  # Early JavaBayes wrote its declaration in capitals, which XML forbids.
  early <- grepRaw("^<\\?XML[^>]*>", utils::head(bytes, 1000), value = TRUE)
  bytes[seq_along(early)] <- charToRaw(" ")
  document <- tryCatch(
    xml2::read_xml(bytes, options = c("NONET", "HUGE")),
    error = function(cause) {
      abort(c("The XML is damaged or cut short.", x = "{conditionMessage(cause)}"))
    }
  )
  root <- xml2::xml_root(document)
  if (length(xml2::xml_ns(root)) > 0) {
    xml2::xml_ns_strip(root)
  }
  switch(
    tolower(xml2::xml_name(root)),
    smile = read_xdsl(root),
    bif = read_xmlbif(root),
    abort("This XML is neither XDSL nor XMLBIF: its root is {few(xml2::xml_name(root))}.")
  )
}

words <- function(texts) {
  lapply(strsplit(texts, "[[:space:],]+", perl = TRUE), function(tokens) tokens[nzchar(tokens)])
}

# The numbers in each of these nodes' texts.
as_numbers <- function(texts, nodes) {
  numbers <- cpp_split_numbers(texts)
  bad <- Position(anyNA, numbers)
  if (!is.na(bad)) {
    abort(
      "The table of {few(nodes[bad])} has {few(words(texts[bad])[[1]][is.na(numbers[[bad]])], 3)}
       where it needs numbers."
    )
  }
  numbers
}

# For each node, the number of states of itself and of each parent.
family_sizes <- function(ids, parents, states) {
  child <- rep(seq_along(ids), lengths(parents))
  numbers <- match(unlist(parents), ids)
  for (node in child[is.na(numbers)]) check_all_known(parents[[node]], ids, ids[node], "the file")
  counts <- lengths(states)
  sizes <- by_node(c(counts, counts[numbers]), c(seq_along(ids), child), length(ids))
  empty <- lengths(states) == 0
  if (any(empty)) {
    abort("{few(ids[empty])} has no states.")
  }
  check_table_size(ids, vapply(sizes, prod, 0))
  sizes
}

# See src/model/axes.h.
from_file_order <- function(tables, sizes, nodes, own_is_fastest = TRUE) {
  cells <- vapply(sizes, prod, 0)
  bad <- match(TRUE, lengths(tables) != cells)
  if (!is.na(bad)) {
    abort(
      "The table of {few(nodes[bad])} has {length(tables[[bad]])} entries and needs {cells[bad]}."
    )
  }
  cpp_from_file_order(tables, sizes, rep_len(own_is_fastest, length(tables)))
}

# The `children` of the `elements` at a path, with the `tags` of each in lower case, and the number
# of its `owner`. One search finds them all, since a search of each element is slow.
elements_at <- function(parent, path) {
  elements <- xml2::xml_find_all(parent, path, character())
  children <- xml2::xml_find_all(parent, paste0(path, "/*"), character())
  list(
    elements = elements,
    children = children,
    tags = tolower(xml2::xml_name(children)),
    owner = rep(seq_along(elements), xml2::xml_length(elements))
  )
}

# For each element, what `read` makes of its children that have these tags.
child_texts <- function(found, tags, read = trimmed_texts) {
  is_read <- found$tags %in% tags
  by_node(read(found$children[is_read]), found$owner[is_read], length(found$elements))
}

trimmed_texts <- function(elements) {
  text <- xml2::xml_text(elements)
  is_padded <- grepl("^[ \t\r\n]|[ \t\r\n]$", text, perl = TRUE)
  is_padded[is_padded] <- is.na(xml2::xml_attr(elements[is_padded], "space"))
  replace(text, is_padded, trimws(text[is_padded]))
}

# Each element's children with this tag, as one text.
joined_texts <- function(found, tag) paste_each(child_texts(found, tag, xml2::xml_text), " ")

read_xmlbif <- function(root) {
  networks <- xml2::xml_children(root)
  if (length(networks) != 1) {
    abort("The file must hold one network, not {length(networks)}.")
  }
  found <- elements_at(networks[[1]], "*")
  tags <- tolower(xml2::xml_name(found$elements))
  is_variable <- tags == "variable"
  nodes <- vapply(child_texts(found, "name")[is_variable], `[`, "", 1)
  check_node_names(nodes)
  kinds <- tolower(xml2::xml_attr(found$elements[is_variable], "TYPE", default = "nature"))
  refuse_kinds(nodes, kinds, c("nature", "chance"))
  states <- child_texts(found, c("outcome", "value"))[is_variable]

  tables <- which(tags %in% c("definition", "probability"))
  owners <- paste_each(child_texts(found, "for")[tables], " and ")
  check_all_known(owners, nodes, "FOR", "the file")
  if (anyDuplicated(owners)) {
    abort("{few(owners[duplicated(owners)])} has two tables.")
  }
  if (!all(nodes %in% owners)) {
    abort("{few(setdiff(nodes, owners))} has no table.")
  }
  tables <- tables[match(nodes, owners)]
  has_rows <- tables %in% found$owner[found$tags %in% c("entry", "default")]
  if (any(has_rows)) {
    abort("{few(nodes[has_rows])} has ENTRY or DEFAULT rows, which are not supported.")
  }
  parents <- child_texts(found, "given")[tables]
  sizes <- family_sizes(nodes, parents, states)
  numbers <- as_numbers(joined_texts(found, "table")[tables], nodes)
  parameters <- from_file_order(numbers, sizes, nodes, tags[tables] == "definition")
  list(nodes = nodes, parents = parents, states = states, parameters = parameters)
}

refuse_kinds <- function(nodes, kinds, supported) {
  other <- which(!kinds %in% supported)[1]
  if (is.na(other)) {
    return(invisible())
  }
  is_diagram <- kinds[other] %in% c("decision", "utility", "mau")
  abort(c(
    "{few(nodes[other])} is a node of the kind {few(kinds[other])}, which is not supported.",
    i = if (is_diagram) "This is an influence diagram, not a Bayesian network."
  ))
}

read_xdsl <- function(root) {
  if (length(xml2::xml_find_all(root, "dynamic | nodes/*[@dynamic]")) > 0) {
    abort("Dynamic networks are not supported.")
  }
  if (length(xml2::xml_find_all(root, "extensions/genie[starts-with(@app, 'aGrUM')]")) > 0) {
    abort(c(
      "This XDSL file is aGrUM's, which need not order its tables as GeNIe does.",
      i = "Save it as XMLBIF, NET or BIF."
    ))
  }
  found <- elements_at(root, "nodes/*")
  ids <- xml2::xml_attr(found$elements, "id")
  check_node_names(ids)
  kinds <- xml2::xml_name(found$elements)
  refuse_kinds(ids, kinds, c("cpt", "deterministic", "noisymax"))
  read_ids <- function(elements) xml2::xml_attr(elements, "id")
  states <- child_texts(found, "state", read_ids)
  parents <- words(joined_texts(found, "parents"))
  parameters <- xdsl_tables(found, ids, kinds, states, family_sizes(ids, parents, states))

  # Names that could not be ids come back from the properties that bn_write() gave them.
  nodes <- ids
  kept <- Map(
    function(texts, keys) texts[which(startsWith(keys, "bnmod_"))],
    child_texts(found, "property", xml2::xml_text),
    child_texts(found, "property", read_ids)
  )
  is_kept <- lengths(kept) == lengths(states) + 1
  nodes[is_kept] <- vapply(kept[is_kept], `[`, "", 1)
  states[is_kept] <- lapply(kept[is_kept], `[`, -1)
  child <- rep(seq_along(ids), lengths(parents))
  list(
    nodes = nodes,
    parents = by_node(nodes[match(unlist(parents), ids)], child, length(ids)),
    states = states,
    parameters = parameters
  )
}

xdsl_tables <- function(found, ids, kinds, states, sizes) {
  numbers <- function(tag, chosen) as_numbers(joined_texts(found, tag)[chosen], ids[chosen])
  tables <- vector("list", length(ids))
  tables[kinds == "cpt"] <- numbers("probabilities", kinds == "cpt")
  is_fixed <- kinds == "deterministic"
  if (any(is_fixed)) {
    results <- words(joined_texts(found, "resultingstates")[is_fixed])
    tables[is_fixed] <- Map(certain_table, results, states[is_fixed], ids[is_fixed])
  }
  is_noisy <- kinds == "noisymax"
  tables[!is_noisy] <- from_file_order(tables[!is_noisy], sizes[!is_noisy], ids[!is_noisy])
  if (any(is_noisy)) {
    tables[is_noisy] <- Map(
      noisy_max,
      numbers("strengths", is_noisy),
      numbers("parameters", is_noisy),
      sizes[is_noisy],
      ids[is_noisy]
    )
  }
  tables
}

certain_table <- function(results, states, node) {
  if (!all(results %in% states)) {
    abort("{few(node)} has no state {few(setdiff(results, states))}.")
  }
  as.double(outer(states, results, "=="))
}

# Each parent, and a leak, draws a state by itself, and the node takes the earliest of them.
# `parameters` has a distribution for each state of each parent, in the order of `strengths`, and
# then the leak's.
noisy_max <- function(strengths, parameters, sizes, node) {
  states <- sizes[1]
  parent <- rep(seq_along(sizes[-1]), sizes[-1])
  is_complete <- length(strengths) == length(parent) &&
    length(parameters) == states * (length(parent) + 1)
  if (!is_complete || any(strengths[order(parent, strengths)] != sequence(sizes[-1]) - 1)) {
    abort("The strengths and parameters of {few(node)} do not fit its parents.")
  }
  # The chance of each state or a later one.
  tails <- upper.tri(diag(states), diag = TRUE) %*% matrix(parameters, states)
  columns <- split(order(parent, strengths), parent)
  product <- tails[, ncol(tails), drop = FALSE]
  for (own in columns) {
    product <- product[, rep(seq_len(ncol(product)), length(own)), drop = FALSE] *
      tails[, rep(own, each = ncol(product)), drop = FALSE]
  }
  c(product - rbind(product[-1, , drop = FALSE], 0))
}
