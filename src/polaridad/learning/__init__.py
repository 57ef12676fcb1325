"""Making a model: the feature matrix, solvers, transfer, the scikit-learn estimator."""
