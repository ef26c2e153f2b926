"""Q-learning."""

from collections.abc import Iterator

from algorithms.core.arrays import Array
from algorithms.reinforcement.agent import Agent
from algorithms.reinforcement.schedules import Automatic, Scheduled, auto_epsilon_setting
from algorithms.reinforcement.temporal_difference import Backup, WithoutReplay


def q_learning(
    agent: Agent, Q: Array, rate: Scheduled, gamma: float, exploration: Scheduled
) -> Iterator[Backup]:
    """Learn the values of the best policy, whatever the agent does meanwhile.

    Each move changes Q(s, a) by a fraction α of its distance from r + γ max Q(s′, ·).
    Q: (S + 1, A), with zeros wherever an episode has ended.
    """
    for s in agent.episodes():
        alpha, epsilon = rate(), exploration()
        while agent.playing:
            s, a, r, s2 = agent.act(agent.choose(s, Q[s], epsilon))
            old, future = Q[s, a], Q[s2].max()
            Q[s, a] = old + alpha * (r + gamma * future - old)
            yield Backup(old, future, alpha)
            s = s2


class QLearning(WithoutReplay):
    key = "q-learning"
    title = "Q-learning"
    summary = (
        "Learns the value of an action from each move, assuming that it takes the best actions afterwards."
    )
    rule = (q_learning, Agent.choose)
    usual_epsilon = 0.1

    epsilon: Automatic = auto_epsilon_setting(usual_epsilon)

    def backups(self, agent: Agent, Q: Array) -> Iterator[Backup]:
        return q_learning(agent, Q, self.rate(agent), self.discount, self.exploration(agent))

    def equations(self) -> dict[str, str]:
        return {"Update": UPDATE, **self.schedule_formulas()}


UPDATE = (
    r"\text{target} = r + \gamma \max_{a'} Q(s',a')"
    "\n"
    r"Q(s,a) \leftarrow Q(s,a) + \alpha\, (\text{target} - Q(s,a))"
)
