"""What is said of a trained model: `assessment` gives its scores, `document` its report and `card` its card."""
