#' Check and prepare data
#'
#' Every `data` argument in the package passes through `bn_data()`. Call it yourself to choose
#' genes, to transform counts, or to say how a matrix is laid out.
#'
#' # Where the variables are
#' Data frames have variables in columns, and Bioconductor containers in rows. A matrix with names
#' on one margin has its variables there; with names on both it needs `variables`; with none its
#' columns become `V1`, `V2` and so on. With `variables = "rows"`, a data frame's leading text
#' column holds the ids, after any row numbers that were saved with it.
#'
#' # Tables from files
#' [read.csv()] turns `HLA-DRA` into `HLA.DRA` and `7157` into `X7157` in a header. Such names still
#' match those in lists of regulators, edges, gene sets, sample annotation and new data, and results
#' spell them as the data do. In those tables, saved row numbers and empty columns without a name
#' are ignored. A wrong separator, a title above the header, a repeated header and a last row of
#' totals are errors. So is a gene's row read as the header, if its id shows that; where the names
#' only look like values, there is a message.
#'
#' # What a column is taken for
#' Numbers, whole ones too, are continuous. Factors, text and logicals are discrete, with at most
#' 255 states. Text is put in alphabetical order, except for scales such as low, medium and high;
#' use a factor for another. Unused levels are dropped, space around a label is ignored, and a blank
#' label is missing. A column that looks like sample ids, or like numbers that were read as text, is
#' an error unless `types` names it.
#'
#' # Counts
#' Sequencing depth makes all raw counts rise and fall together, which would link unrelated genes.
#' So counts need a `transform`, if only `"none"`. Data are taken for counts if they come from a
#' `DGEList` or an assay called `counts`, or if nearly all variables are whole numbers from zero up
#' and either the matrix is sparse or some value exceeds 10 (a data frame needs five such columns).
#' Estimated counts are known by 50 or more non-negative variables with many large whole values.
#'
#' `"log_cpm"` is log2 counts per million with a prior count of 2, as `edgeR::cpm(log = TRUE)`
#' computes it. Library sizes come from all genes, before `top`, or from a `DGEList`'s own sizes and
#' normalisation factors.
#'
#' A sparse matrix stays sparse until `top` has chosen. What is left is stored dense, at 8 bytes a
#' value, and more than 2 billion values are refused.
#'
#' # Covariates and batches
#' `covariates` become variables of the network beside the genes, and can always be parents. They
#' are not transformed, and `top` keeps them. Module networks leave them out.
#'
#' `adjust` is for what should leave no trace, such as batch or RNA quality. Each continuous
#' variable is regressed on these, after any `transform` and before `top`, and their effects are
#' subtracted, as `limma::removeBatchEffect()` does. The effects of `covariates` and `interventions`
#' are fitted along, and stay. A nuisance may have no gaps, and must leave a quarter of each
#' covariate's variance unexplained. Scores allow for the degrees of freedom that this uses up.
#' Models adjust new samples by the same effects, so those need the same columns, with no new
#' levels. Numbered batches need `types`, or a factor.
#'
#' # Interventions
#' A forced value, such as that of a knocked-out gene, says nothing about the gene's causes, but all
#' the more about its effects. So it is left out of that variable's own family, in every score and
#' fit, and counts everywhere else. That also settles the direction of the variable's edges. The
#' forcing is taken to be perfect: drop cells in which a guide failed. `top` keeps the targets.
#'
#' # Constants and gaps
#' A variable that is constant or entirely missing is kept, named in a message, and gets no edges. A
#' sample with no values at all is dropped. Infinite values are an error. Other missing values stay
#' in the data; [bn_learn()] and [bn_fit()] allow for them, and [bn_impute()] fills them in.
#'
#' @param x A data frame or tibble; a matrix, dense or sparse; an `ExpressionSet`; a
#'   `SummarizedExperiment` or one of its subclasses; an edgeR `DGEList`; a limma `EList`; or a
#'   result of `bn_data()` or [bn_example()].
#' @param variables `"rows"` or `"columns"`: where a matrix or data frame has its variables.
#' @param assay The name or number of the container's assay to use. The default is `logcounts` if
#'   there is one (`counts` if you give a `transform`), and otherwise the first.
#' @param covariates,adjust A character vector that names columns of the container's sample
#'   annotation, or of `x` itself; or a data frame with a row for each sample, which is matched by
#'   sample names if both have them.
#' @param ... Must be empty: the arguments that follow are given by name.
#' @param types `"continuous"` or `"discrete"`, for all variables or, as a named character vector,
#'   for some. Use it for codes such as 1/2/3 and for genotypes.
#' @param transform `"log_cpm"`, `"log2"` (of the value plus 1) or `"none"`, applied to the
#'   continuous variables.
#' @param top A whole number: keep only this many continuous variables, those with the largest
#'   variance after the transform. Discrete variables are always kept.
#' @param keep A character vector of variables to keep as well as the `top` ones.
#' @param interventions For each sample, the name of the variable that was forced, or `NA`: a
#'   character vector or factor, or the name of such a column, which models then also look for in
#'   new samples. For several in one sample, give a list, or join them with commas or plus signs. A
#'   data frame of one such column is matched to the samples as `covariates` are.
#' @return A `bn_data` object, with samples in rows. It has `dim()`, `dimnames()`, `[`,
#'   `as.data.frame()` and `as.matrix()` methods.
#' @seealso [bn_discretize()]
#' @examples
#' myoblast <- bn_example("myoblast")
#' data <- bn_data(myoblast$expression, top = 100, keep = "MEF2C")
#' data
#' as.data.frame(data[1:3, 1:4])
#'
#' bn_data(myoblast, covariates = "medium", adjust = "hours", top = 50)
#'
#' counts <- matrix(rpois(60, 50), 6, dimnames = list(paste0("gene", 1:6), paste0("s", 1:10)))
#' bn_data(counts, variables = "rows", transform = "log_cpm")
#' @export
bn_data <- function(
  x,
  variables = NULL,
  assay = NULL,
  covariates = NULL,
  ...,
  types = NULL,
  transform = NULL,
  top = NULL,
  keep = NULL,
  interventions = NULL,
  adjust = NULL
) {
  check_no_dots(...)
  options <- list(variables, assay, covariates, types, transform, top, keep, interventions, adjust)
  if (inherits(x, "bn_data") && all(lengths(options) == 0)) {
    check_data(x)
    return(x)
  }
  if (!is.null(variables)) {
    check_choice(variables, c("rows", "columns"))
  }
  if (!is.null(transform)) {
    check_choice(transform, c("log_cpm", "log2", "none"))
  }
  if (!is.null(top)) {
    top <- check_count(top, min = 1)
  }

  table <- read_table(
    x,
    variables,
    assay,
    wants_counts = !is.null(transform) && transform != "none"
  )
  is_annotated <- length(c(table$covariate_names, covariates, adjust, interventions)) > 0
  if (is_annotated) {
    table <- assign_all_types(
      set_apart(table, sample_annotation(x), covariates, adjust, interventions),
      types
    )
  } else {
    table <- assign_types(table, types)
  }
  table <- prepare_genes(drop_empty_samples(table), transform, top, keep)
  data <- new_bn_data(if (is_annotated) join_covariates(table) else table)
  report_constants(data)
  data
}

prepare_genes <- function(table, transform, top, keep) {
  if (ncol(table$numbers) > 0) {
    table <- transform_table(table, transform)
  }
  is_adjusted <- length(table$nuisances) > 0
  if (is_adjusted) {
    table <- fit_adjustment(table, needs_sds = !is.null(top))
  }
  if (!is.null(top) || !is.null(keep)) {
    table <- keep_most_variable(table, top, keep)
  }
  if (is_adjusted) {
    apply_adjustment(table, table$preprocessing$adjustment, table$nuisances)
  } else {
    table
  }
}

# The matrix `values` holds the continuous variables, and the list `factors` the discrete ones, with
# their `levels`. `variables` has a row for each, in the user's order, and `column` says where it
# is. The names of the `covariates` and the `interventions` are there only if there are any.
new_bn_data <- function(table) {
  values <- dense_numbers(table)
  summary <- table$summary %||% if (ncol(values) > 0) summarize_columns(values)
  factors <- table$factors
  states <- cpp_summarize_factors(factors)
  levels <- lapply(factors, attr, "levels")
  none <- integer(length(factors))
  variables <- list(
    name = c(dimnames(values)[[2]], names(factors)),
    discrete = rep(c(FALSE, TRUE), c(ncol(values), length(factors))),
    column = c(seq_len(ncol(values)), seq_along(factors)),
    constant = c(summary$sd == 0, lengths(levels, use.names = FALSE) < 2),
    missing = c(summary$missing, states$missing),
    at_extreme = c(summary$at_extreme, none),
    mean = c(summary$mean + (table$offset %||% 0), none),
    sd = c(summary$sd, none),
    whole = c(summary$whole & is.null(table$offset), none > 0),
    ordered = c(rep(TRUE, ncol(values)), states$ordered)
  )
  if (!identical(table$names, variables$name)) {
    variables <- lapply(variables, `[`, match(table$names, variables$name))
  }
  data <- list(
    values = values,
    factors = factors,
    levels = levels,
    variables = new_frame(variables),
    preprocessing = table$preprocessing %||% list()
  )
  data$covariates <- if (any(table$covariate_names %in% table$names)) {
    intersect(table$names, table$covariate_names)
  }
  data$interventions <- some_forced(
    table$interventions,
    table$interventions$variable %in% table$names
  )
  class(data) <- "bn_data"
  data
}

# Spreadsheets leave empty rows behind; they are not samples.
drop_empty_samples <- function(table) {
  if (ncol(table$numbers) > 0) {
    table$summary <- summarize_columns(table$numbers)
  }
  # With a class, anyNA() would make a vector of flags.
  first_has_gaps <- length(table$factors) == 0 || anyNA(unclass(table$factors[[1]]))
  if (all(table$summary$missing > 0) && first_has_gaps) {
    observed <- rowSums(!is.na(as.matrix(table$numbers))) > 0
    observed <- Reduce(function(seen, x) seen | !is.na(x), table$factors, observed)
    if (!all(observed)) {
      inform("Dropped {count_of(sum(!observed), 'sample')} with no values.")
      table <- select_samples(table, observed)
      table$summary <- summarize_columns(table$numbers)
    }
  }
  if (nrow(table$numbers) == 0) {
    abort("The data have no samples.")
  }
  table
}

keep_most_variable <- function(table, top, keep) {
  keep <- c(
    known_names(as_names(keep), table$order %||% table$names, "keep"),
    table$interventions$variable
  )
  if (is.null(top)) {
    return(table)
  }
  names <- colnames(table$numbers)
  if (length(names) == 0) {
    abort(c(
      "{.arg top} ranks continuous variables, but all variables are discrete.",
      i = "Choose the genes before you discretise them."
    ))
  }
  ranked <- names[order(-signif(table$summary$sd, 12), enc2utf8(names), method = "radix")]
  dropped <- setdiff(ranked[-seq_len(top)], keep)
  select_variables(table, setdiff(table$names, dropped))
}

report_constants <- function(data) {
  constant <- data$variables$name[data$variables$constant]
  if (length(constant) > 0) {
    inform("Constant or entirely missing, and so uninformative: {few(constant, 10)}.")
  }
}
