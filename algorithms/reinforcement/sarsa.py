"""SARSA."""

from collections.abc import Iterator

from algorithms.core.arrays import Array
from algorithms.core.editable import editable
from algorithms.reinforcement.agent import Agent
from algorithms.reinforcement.schedules import Automatic, Scheduled, auto_epsilon_setting
from algorithms.reinforcement.temporal_difference import Backup, WithoutReplay


@editable()
def sarsa_update(Q: Array, s: int, a: int, r: float, s2: int, a2: int, alpha: float, gamma: float) -> float:
    """The new Q(s, a), after action a in state s gave the reward r and led to s2, where a2 comes next.

    It moves by the fraction α towards r + γ Q(s2, a2). Q: (states, actions), 0 where an episode has ended.
    """
    old = Q[s, a]
    return float(old + alpha * (r + gamma * Q[s2, a2] - old))


def sarsa(agent: Agent, Q: Array, rate: Scheduled, gamma: float, exploration: Scheduled) -> Iterator[Backup]:
    """Learn the values of the policy that the agent follows, its random actions included.

    Q: (S + 1, A), with zeros wherever an episode has ended.
    """
    for s in agent.episodes():
        alpha, epsilon = rate(), exploration()
        a = agent.choose(s, Q[s], epsilon)
        while agent.playing:
            s, a, r, s2 = agent.act(a)
            a2 = agent.choose(s2, Q[s2], epsilon)
            old, future = Q[s, a], Q[s2, a2]
            Q[s, a] = sarsa_update(Q, s, a, r, s2, a2, alpha, gamma)
            yield Backup(old, future, alpha, a2)
            a = a2


class Sarsa(WithoutReplay):
    key = "sarsa"
    title = "SARSA"
    summary = "Learns what an action is worth given what it really does next, including its random actions."
    rule = (sarsa_update, sarsa, Agent.choose)
    usual_epsilon = 0.05  # with a larger ε, its random moves teach it to avoid every route near a danger

    epsilon: Automatic = auto_epsilon_setting(usual_epsilon)

    def backups(self, agent: Agent, Q: Array) -> Iterator[Backup | None]:
        yield from self.unwatched(agent, Q, on_policy=True)
        yield from sarsa(agent, Q, self.rate(agent), self.discount, self.exploration(agent))

    def equations(self) -> dict[str, str]:
        return {
            "Update": r"\text{target} = r + \gamma\, Q(s',a')"
            "\n"
            r"Q(s,a) \leftarrow Q(s,a) + \alpha\, (\text{target} - Q(s,a))",
            **self.schedule_formulas(),
        }
