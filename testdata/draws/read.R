# Summarises Stan CSV files that hold no warm-up with posterior and loo, and prints JSON as read.py does.
# usage: Rscript read.R CHAIN.csv...

read_chain <- function(path) {
  chain <- read.csv(path, comment.char = "#", check.names = FALSE)
  names(chain) <- gsub(".", ",", sub("\\.(.*)", "[\\1]", names(chain)), fixed = TRUE)
  as.list(chain)
}

draws <- posterior::as_draws_array(posterior::as_draws_list(lapply(commandArgs(trailingOnly = TRUE), read_chain)))
columns <- posterior::variables(draws)
is_log_lik <- grepl("^log_lik(\\[|$)", columns)
is_parameter <- !is_log_lik & !endsWith(columns, "__")

parameters <- posterior::summarise_draws(draws[, , is_parameter], "mean", "sd", "rhat", "ess_bulk", "ess_tail")
names(parameters)[1] <- "name"
elpd_loo <- NA
if (any(is_log_lik)) {
  log_lik <- unclass(draws[, , is_log_lik])
  elpd_loo <- suppressWarnings(loo::loo(log_lik, r_eff = loo::relative_eff(exp(log_lik))))$estimates["elpd_loo", "Estimate"]
}

cat(jsonlite::toJSON(
  list(chains = posterior::nchains(draws), draws = posterior::niterations(draws),
       parameters = as.data.frame(parameters), elpd_loo = elpd_loo),
  auto_unbox = TRUE, digits = NA, na = "null", pretty = TRUE
), "\n")
