data {
  int n;
  vector[n] paid;
  vector[4] knot;
  matrix[4, 4] coefficient;
}
parameters {
  real<lower=max(paid), upper=100000> income;
}
model {
  vector[n] t = paid * (100 / income);
  vector[n] height;
  for (i in 1:n) {
    int k = 1 + (t[i] >= knot[2]) + (t[i] >= knot[3]) + (t[i] >= knot[4]);
    real u = t[i] - knot[k];
    height[i] = ((coefficient[1, k] * u + coefficient[2, k]) * u + coefficient[3, k]) * u + coefficient[4, k];
  }
  target += sum(log(height)) - n * log(income);
}
