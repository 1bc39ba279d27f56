# Prints the seconds that the example's posterior takes on the nodes that `mcmc grid spline --nodes N` uses:
# N midpoints, and two thirds as many for the error. Then its mean.
nodes <- as.integer(commandArgs(TRUE)[1])
paid <- c(3000, 2000, 1000, 10000, 2500)

posterior <- function() {
  share <- smooth.spline(c(0, 20, 50, 80, 100), c(10, 100, 50, 30, 10), df = 4)
  prior <- smooth.spline(c(1000, 5000, 10000, 100000), rep(10, 4), df = 4)
  height <- function(curve, x) pmax(predict(curve, x)$y, 0)
  areas <- integrate(function(x) height(share, x), 0, 100)$value^length(paid) * integrate(function(x) height(prior, x), 1000, 1e5)$value
  lapply(c(nodes, (2 * nodes) %/% 3), function(n) {
    income <- max(paid) + (1e5 - max(paid)) * (seq_len(n) - 0.5) / n
    w <- sapply(income, function(d) height(prior, d) * prod(height(share, 100 * paid / d) * 100 / d)) / areas
    mean <- sum(w * income) / sum(w)
    c(mean, sqrt(sum(w * (income - mean)^2) / sum(w)), log(sum(w) * (income[2] - income[1])), income[which.max(w)],
      income[findInterval(c(0.05, 0.5, 0.95), cumsum(w) / sum(w)) + 1])
  })
}

mean <- posterior()[[1]][1]
repeats <- max(3, 20000 %/% nodes)
cat(system.time(for (i in seq_len(repeats)) posterior())[["elapsed"]] / repeats, mean, "\n")
