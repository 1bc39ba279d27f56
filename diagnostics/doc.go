// Package diagnostics says how far draws from a posterior can be trusted and how well a model predicts.
// It works on plain numbers, so the draws may come from any sampler.
//
// [Summarise] describes one quantity and [Judge] turns summaries into a verdict. They follow Vehtari, Gelman,
// Simpson, Carpenter and Bürkner (2021), "Rank-normalization, folding, and localization".
//
// [WAIC] and [LOO] are estimates of predictive accuracy, made from a [LogLik] as in Vehtari, Gelman and Gabry (2017),
// "Practical Bayesian model evaluation using leave-one-out cross-validation and WAIC", and [Compare] ranks
// models by it. [WBIC] and [Bridge] estimate the evidence.
//
// No function changes its arguments, and no result depends on the number of cores.
package diagnostics
