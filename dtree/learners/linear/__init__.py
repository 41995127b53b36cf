"""Trees whose leaves hold linear models: perceptron trees, RLSE trees and their forest."""
