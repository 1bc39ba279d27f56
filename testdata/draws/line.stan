// A regression whose output has a vector, a matrix and pointwise log-likelihoods.
transformed data {
  vector[6] x = [-2.5, -1.5, -0.5, 0.5, 1.5, 2.5]';
  vector[6] y = [-1.1, 0.4, 0.2, 1.9, 1.7, 3.4]';
}
parameters {
  vector[2] beta;
  real<lower=0> sigma;
}
model {
  beta ~ normal(0, 2);
  sigma ~ lognormal(0, 0.3);
  y ~ normal(beta[1] + beta[2] * x, sigma);
}
generated quantities {
  matrix[2, 2] outer = beta * [1, 10];
  vector[6] log_lik;
  for (n in 1:6) {
    log_lik[n] = normal_lpdf(y[n] | beta[1] + beta[2] * x[n], sigma);
  }
}
