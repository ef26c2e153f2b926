"""The learners of sequences, by key."""

from algorithms.sequences.baum_welch import BaumWelch
from algorithms.sequences.machine import StateMachine
from algorithms.sequences.model import SequenceLearner
from algorithms.sequences.ngram import NGram
from algorithms.sequences.rnn import RecurrentNetwork
from algorithms.sequences.seq2seq import SequenceToSequence
from algorithms.sequences.transformer import Transformer

_LEARNERS: tuple[type[SequenceLearner], ...] = (
    StateMachine,
    NGram,
    BaumWelch,
    RecurrentNetwork,
    SequenceToSequence,
    Transformer,
)
CATALOGUE = {learner.key: learner for learner in _LEARNERS}
