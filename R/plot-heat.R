# Draws heat maps that share their samples, with a tree and annotation above and keys below. All
# lengths are in inches, and y runs downwards.

heat_colours <- grDevices::colorRampPalette(c(
  "#1B4F8F",
  "#5A9BCF",
  "#F7F7F7",
  "#E8835F",
  "#A3182A"
))(101)
missing_colour <- "#BBBBBB"

# No device shows more, and cairo draws nothing at all once an image has 32,768 cells on a side.
evenly_thinned <- function(items, most = 4000) {
  items[unique(round(seq(1, length(items), length.out = min(length(items), most))))]
}

# `blocks` are matrices of samples by rows, of which the last takes the space that is left. `groups`
# numbers the runs of samples that are set apart, which are the leaves if there is a `tree`.
draw_heat_map <- function(
  blocks,
  groups,
  traits,
  states,
  title,
  subtitle,
  tree = NULL,
  key = "Expression"
) {
  old <- graphics::par(mai = rep(0.12, 4), xpd = NA)
  on.exit(graphics::par(old))
  graphics::plot.new()
  size <- graphics::par("pin")
  graphics::plot.window(c(0, size[1]), c(size[2], 0), xaxs = "i", yaxs = "i")
  shown <- sort(union(evenly_thinned(seq_along(groups)), which(!duplicated(groups))))
  blocks <- lapply(Filter(ncol, blocks), function(block) {
    block[shown, evenly_thinned(seq_len(ncol(block))), drop = FALSE]
  })
  last <- length(blocks)
  scale <- heat_scale(blocks[[last]], states, key)
  strips <- Map(trait_scale, traits, names(traits), seq_along(traits))
  labels <- shorten(c(unlist(lapply(blocks, colnames)), names(traits)), 40)
  right <- size[1] -
    min(max(graphics::strwidth(labels, "inches", cex = 0.75, font = 2)) + 0.1, size[1] / 3)
  columns <- group_columns(groups[shown], right)

  # Everything but the last block shrinks together if it would take more than half the height.
  levels <- if (is.null(tree)) 0 else max(tree$depth) - 1
  upper_rows <- length(strips) + sum(vapply(blocks[-last], ncol, 0L))
  shrink <- min(1, 0.5 * size[2] / (0.36 * levels + 0.15 * upper_rows + 0.01))
  graphics::text(0, 0, title, adj = c(0, 1), font = 2)
  graphics::text(0, 0.24, subtitle %||% "", adj = c(0, 1), cex = 0.8, col = "grey35")
  top <- 0.3 + 0.2 * length(subtitle)
  if (levels > 0) {
    draw_tree(tree, columns, top, 0.36 * shrink)
  }
  top <- top + 0.36 * shrink * levels
  row <- 0.15 * shrink
  if (length(strips) > 0) {
    colours <- do.call(cbind, Map(function(strip, x) strip$colour(x[shown]), strips, traits))
    top <- draw_rows(colours, columns, top, row * length(strips), font = 3)
  }
  colour_matrix <- function(block) replace(block, TRUE, scale$colour(block))
  for (block in blocks[-last]) {
    top <- draw_rows(colour_matrix(block), columns, top, row * ncol(block), font = 2)
  }
  keys <- place_keys(c(list(scale), strips), size[1])
  height <- min(size[2] - top - max(keys$y) - 0.3, 0.35 * ncol(blocks[[last]]))
  draw_keys(keys, draw_rows(colour_matrix(blocks[[last]]), columns, top, height, font = 1) + 0.12)
}

# The samples of each group, and where it begins and ends.
group_columns <- function(groups, width) {
  counts <- tabulate(groups)
  gap <- min(0.04, width / 10 / length(counts))
  ends <- cumsum(counts) / sum(counts) * (width - gap * (length(counts) - 1))
  shift <- gap * (seq_along(counts) - 1)
  list(
    samples = split(seq_along(groups), groups),
    left = c(0, utils::head(ends, -1)) + shift,
    right = ends + shift
  )
}

# Returns where the next thing can begin.
draw_rows <- function(colours, columns, top, height, font) {
  for (g in seq_along(columns$samples)) {
    cells <- grDevices::as.raster(t(colours[columns$samples[[g]], , drop = FALSE]))
    graphics::rasterImage(
      cells,
      columns$left[g],
      top + height,
      columns$right[g],
      top,
      interpolate = FALSE
    )
  }
  row <- height / ncol(colours)
  line <- 1.45 * graphics::strheight("M", "inches")
  cex <- min(0.75, max(row / line, 0.45))
  named <- seq(1, ncol(colours), by = ceiling(cex * line / row - 1e-6))
  graphics::text(
    max(columns$right) + 0.05,
    top + (named - 0.5) * row,
    shorten(colnames(colours)[named], 40),
    adj = 0,
    cex = cex,
    font = font
  )
  top + height + 0.06
}

# Each test stands over the gap between its two sides.
draw_tree <- function(tree, columns, top, step) {
  leaves <- leaves_of(tree)
  splits <- splits_of(tree)
  x <- numeric(length(tree$left))
  x[leaves] <- (columns$left + columns$right) / 2
  span <- x
  for (node in splits) {
    first_right <- match(leaves_of(tree, tree$left[node] + 1L)[1], leaves)
    x[node] <- (columns$right[first_right - 1] + columns$left[first_right]) / 2
    span[node] <- diff(range(
      columns$left[match(leaves_of(tree, node), leaves)],
      columns$right[match(leaves_of(tree, node), leaves)]
    ))
  }
  y <- top + step * (ifelse(is.na(tree$left), max(tree$depth) - 1.08, tree$depth - 0.7))
  children <- c(tree$left[splits], tree$left[splits] + 1L)
  graphics::segments(x[splits], y[splits], x[children], col = "grey30")
  graphics::segments(x[children], y[splits], y1 = y[children], col = "grey30")

  width <- graphics::strwidth(tree$text, "inches", font = 2) + 0.12
  cex <- pmin(0.75, step / 0.4, pmax(span[splits] / width, 0.45))
  centre <- pmax(x[splits], cex * width / 2)
  graphics::rect(
    centre - cex * width / 2,
    y[splits] + 0.13 * cex,
    centre + cex * width / 2,
    y[splits] - 0.13 * cex,
    col = "#FCE8B2",
    border = "grey55"
  )
  graphics::text(centre, y[splits], tree$text, cex = cex, font = 2)
}

# A scale has a `name`, a function that gives the `colour` of values, and for its key either the
# `labels` of its `swatches` or the two `ends` of their range.
ramp_scale <- function(name, limits, colours) {
  colour <- function(x) {
    index <- round(1 + (length(colours) - 1) * pmin(pmax((x - limits[1]) / diff(limits), 0), 1))
    replace(colours[index], is.na(index), missing_colour)
  }
  list(
    name = name,
    colour = colour,
    swatches = colours,
    ends = vapply(limits, format, "", digits = 3)
  )
}

heat_scale <- function(values, states, name) {
  if (is.null(states)) {
    limit <- max(
      round(2 * stats::quantile(abs(values), 0.98, na.rm = TRUE, names = FALSE)) / 2,
      0.5
    )
    return(ramp_scale(name, c(-limit, limit), heat_colours))
  }
  limit <- (length(states) - 1) / 2
  scale <- ramp_scale(name, 1.25 * c(-limit, limit), heat_colours)
  list(name = name, colour = scale$colour, swatches = scale$colour(-limit:limit), labels = states)
}

trait_scale <- function(x, name, position) {
  if (!is.factor(x)) {
    palette <- c("Greens", "Purples", "YlOrBr", "Teal")[(position - 1) %% 4 + 1]
    return(ramp_scale(
      name,
      range(x[is.finite(x)]),
      grDevices::hcl.colors(60, palette, rev = TRUE)[-(1:6)]
    ))
  }
  safe <- c("#E69F00", "#56B4E9", "#009E73", "#CC79A7", "#F0E442", "#0072B2", "#D55E00", "#333333")
  swatches <- if (nlevels(x) <= 8) {
    safe[(2 * position - 3 + seq_len(nlevels(x))) %% 8 + 1]
  } else {
    grDevices::hcl.colors(nlevels(x), "Dark 3")
  }
  colour <- function(x) replace(swatches[x], is.na(x), missing_colour)
  shown <- seq_len(min(nlevels(x), 20))
  if (nlevels(x) > 20) {
    name <- sprintf("%s (20 of %d)", name, nlevels(x))
  }
  list(
    name = name,
    colour = colour,
    swatches = swatches[shown],
    labels = shorten(levels(x)[shown], 20)
  )
}

# Keys flow like text: each piece is an optional swatch and then a word.
place_keys <- function(scales, width) {
  pieces <- lapply(scales, function(scale) {
    words <- c(paste0(scale$name, ":"), scale$labels %||% scale$ends)
    swatches <- c(
      list(NULL),
      if (is.null(scale$labels)) list(NULL, scale$swatches) else as.list(scale$swatches)
    )
    list(words = words, swatches = swatches, is_name = seq_along(words) == 1)
  })
  keys <- lapply(stats::setNames(nm = names(pieces[[1]])), function(name) {
    do.call(c, unname(lapply(pieces, `[[`, name)))
  })
  keys$bar <- c(0, 0.12, 0.7)[pmin(lengths(keys$swatches), 2) + 1]
  room <- keys$bar +
    graphics::strwidth(keys$words, "inches", cex = 0.7, font = 2) +
    0.08 +
    0.12 * c(keys$is_name[-1], FALSE)
  keys$x <- keys$y <- numeric(length(room))
  for (i in seq_along(room)[-1]) {
    together <- if (keys$is_name[i]) sum(room[i + 0:2], na.rm = TRUE) else room[i]
    wraps <- keys$x[i - 1] + room[i - 1] + together > width
    keys$x[i] <- if (wraps) 0 else keys$x[i - 1] + room[i - 1]
    keys$y[i] <- keys$y[i - 1] + 0.18 * wraps
  }
  keys
}

draw_keys <- function(keys, top) {
  y <- top + keys$y
  for (i in which(keys$bar > 0)) {
    swatch <- grDevices::as.raster(t(keys$swatches[[i]]))
    graphics::rasterImage(
      swatch,
      keys$x[i],
      y[i] + 0.055,
      keys$x[i] + keys$bar[i],
      y[i] - 0.055,
      interpolate = FALSE
    )
  }
  graphics::text(
    keys$x + keys$bar + 0.03,
    y,
    keys$words,
    adj = 0,
    cex = 0.7,
    font = 1 + keys$is_name
  )
}
