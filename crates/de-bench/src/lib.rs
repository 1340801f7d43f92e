//! Reproducible Monte Carlo experiments on dying and sleeping experts.
