"""The learners of pictures, by key."""

from algorithms.core.learner import Learner
from algorithms.vision.autoencoder import Autoencoder
from algorithms.vision.cnn import ConvolutionalNetwork
from algorithms.vision.filter import HandFilter

CATALOGUE: dict[str, type[Learner]] = {
    learner.key: learner for learner in (ConvolutionalNetwork, Autoencoder, HandFilter)
}
