"""The deep ConvNet that a student designs, trains and saves."""

from autograder.references.declare import ModelExercise

NOTEBOOK = "6_train_your_own"

EXERCISES = [
    ModelExercise("convnet", 6, ("convnet",), "accuracy", {"real": (0.60, 0.82), "shapes": (0.70, 0.95)}),
]
