"""Q-learning."""

from collections.abc import Iterator

from algorithms.core.arrays import Array
from algorithms.core.editable import editable
from algorithms.reinforcement.agent import Agent
from algorithms.reinforcement.schedules import Automatic, Scheduled, auto_epsilon_setting
from algorithms.reinforcement.temporal_difference import Backup, WithoutReplay


@editable()
def q_update(Q: Array, s: int, a: int, r: float, s2: int, alpha: float, gamma: float) -> float:
    """The new Q(s, a), after action a in state s gave the reward r and led to state s2.

    It moves by the fraction α towards r + γ max Q(s2, ·). Q: (states, actions), 0 where an episode has ended.
    """
    target = r + gamma * Q[s2].max()
    return float(Q[s, a] + alpha * (target - Q[s, a]))


def q_learning(
    agent: Agent, Q: Array, rate: Scheduled, gamma: float, exploration: Scheduled
) -> Iterator[Backup]:
    """Learn the values of the best policy, whatever the agent does meanwhile.

    Q: (S + 1, A), with zeros wherever an episode has ended.
    """
    for s in agent.episodes():
        alpha, epsilon = rate(), exploration()
        while agent.playing:
            s, a, r, s2 = agent.act(agent.choose(s, Q[s], epsilon))
            old, future = Q[s, a], max(Q[s2].tolist())
            Q[s, a] = q_update(Q, s, a, r, s2, alpha, gamma)
            yield Backup(old, future, alpha)
            s = s2


class QLearning(WithoutReplay):
    key = "q-learning"
    title = "Q-learning"
    summary = (
        "Learns the value of an action from each move, assuming that it takes the best actions afterwards."
    )
    rule = (q_update, q_learning, Agent.choose)
    usual_epsilon = 0.1

    epsilon: Automatic = auto_epsilon_setting(usual_epsilon)

    def backups(self, agent: Agent, Q: Array) -> Iterator[Backup | None]:
        yield from self.unwatched(agent, Q)
        yield from q_learning(agent, Q, self.rate(agent), self.discount, self.exploration(agent))

    def equations(self) -> dict[str, str]:
        return {"Update": UPDATE, **self.schedule_formulas()}


UPDATE = (
    r"\text{target} = r + \gamma \max_{a'} Q(s',a')"
    "\n"
    r"Q(s,a) \leftarrow Q(s,a) + \alpha\, (\text{target} - Q(s,a))"
)
