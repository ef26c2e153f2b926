"""The models for typed functions, by key."""

from algorithms.core.learner import Learner
from algorithms.functions.chain_rule import ChainRule
from algorithms.functions.descent import FunctionDescent

CATALOGUE: dict[str, type[Learner]] = {each.key: each for each in (FunctionDescent, ChainRule)}
