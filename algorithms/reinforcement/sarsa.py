"""SARSA."""

from collections.abc import Iterator

from algorithms.core.arrays import Array
from algorithms.reinforcement.agent import Agent
from algorithms.reinforcement.schedules import Automatic, Scheduled, auto_epsilon_setting
from algorithms.reinforcement.temporal_difference import Backup, WithoutReplay


def sarsa(agent: Agent, Q: Array, rate: Scheduled, gamma: float, exploration: Scheduled) -> Iterator[Backup]:
    """Learn the values of the policy that the agent follows, its random actions included.

    Each move changes Q(s, a) by a fraction α of its distance from r + γ Q(s′, a′), where a′ is the action
    that the agent takes next.
    Q: (S + 1, A), with zeros wherever an episode has ended.
    """
    for s in agent.episodes():
        alpha, epsilon = rate(), exploration()
        a = agent.choose(s, Q[s], epsilon)
        while agent.playing:
            s, a, r, s2 = agent.act(a)
            a2 = agent.choose(s2, Q[s2], epsilon)
            old, future = Q[s, a], Q[s2, a2]
            Q[s, a] = old + alpha * (r + gamma * future - old)
            yield Backup(old, future, alpha, a2)
            a = a2


class Sarsa(WithoutReplay):
    key = "sarsa"
    title = "SARSA"
    summary = "Learns what an action is worth given what it really does next, including its random actions."
    rule = (sarsa, Agent.choose)
    usual_epsilon = 0.05  # with a larger ε, its random moves teach it to avoid every route near a danger

    epsilon: Automatic = auto_epsilon_setting(usual_epsilon)

    def backups(self, agent: Agent, Q: Array) -> Iterator[Backup]:
        return sarsa(agent, Q, self.rate(agent), self.discount, self.exploration(agent))

    def equations(self) -> dict[str, str]:
        return {
            "Update": r"\text{target} = r + \gamma\, Q(s',a')"
            "\n"
            r"Q(s,a) \leftarrow Q(s,a) + \alpha\, (\text{target} - Q(s,a))",
            **self.schedule_formulas(),
        }
